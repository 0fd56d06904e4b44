import { storedSignal } from "../signal.ts";

/** `light` or `dark`; the system's if null. */
export const theme = storedSignal("tarn.theme");

export function applyTheme(): void {
  const apply = () => (document.documentElement.dataset.theme = theme.get() ?? "");
  theme.subscribe(apply);
  apply();
}
