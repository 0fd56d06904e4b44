import { storedSignal } from "../signal.ts";

export const token = storedSignal("tarn.token");
