const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const rough = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

type Amount = number | string | undefined;

export function count(amount: Amount): string {
  return /^\d+$/.test(String(amount)) ? whole.format(BigInt(amount!)) : UNKNOWN;
}

export const brief = (amount: number) => short.format(amount);

export function size(amount: Amount): string {
  const bytes = Number(amount);
  if (!(bytes >= 0)) return UNKNOWN;
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${rough.format(bytes / 1024 ** power)} ${units[power]}`;
}

// Sweden's way is ISO 8601's, in the reader's own zone.
const local = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium" });

export function time(when: number | string | undefined): string {
  const date = new Date(when ?? NaN);
  return isNaN(date.getTime()) ? UNKNOWN : local.format(date);
}

export function duration(millis: number): string {
  if (millis < 1000) return `${millis} ms`;
  return millis < 120_000
    ? `${rough.format(millis / 1000)} s`
    : `${Math.round(millis / 60_000)} min`;
}

export const plural = (amount: Amount, noun: string) =>
  `${count(amount)} ${noun}${Number(amount) === 1 ? "" : "s"}`;
