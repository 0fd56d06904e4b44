import { signal } from "../signal.ts";
import { token } from "../session/token.ts";

/** A refusal or a fault. The status is 0 if no reply came. */
class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const statusOf = (error: unknown) => (error instanceof ApiError ? error.status : undefined);

/** Asking again will not help, as it may after a fault or an outage. */
export const isRefusal = (error: unknown) => Math.floor((statusOf(error) ?? 0) / 100) === 4;

/** Whether the last request had a reply. */
export const reachable = signal(true);

/** A 64-bit number: digits, where a double could not hold it. */
export type Int64 = number | string;

function keepExact(_key: string, value: unknown, context?: { source: string }): unknown {
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (!context) throw new Error("This browser is too old to read 64-bit ids exactly.");
  return context.source;
}

/** Fills a path's blanks with names, each as one segment. */
export function path(parts: TemplateStringsArray, ...names: (string | number)[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

type Parameters = Record<string, string | number | boolean | undefined>;

export function withQuery(url: string, parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined) query.set(name, String(value));
  }
  return query.size ? `${url}${url.includes("?") ? "&" : "?"}${query}` : url;
}

async function messageOf(response: Response): Promise<string> {
  type Failure = { error?: { message?: string }; error_description?: string };
  const failure = (await response.json().catch(() => ({}))) as Failure;
  return (
    failure.error_description ?? failure.error?.message ?? `The server said ${response.status}.`
  );
}

/** Sends a request as the person who is signed in. Any reply but a success is an ApiError. */
export async function send(url: string, init: RequestInit = {}): Promise<Response> {
  // A browser would resolve such a segment, and so ask for something else.
  if (/^[^?]*\/\.\.?(\/|\?|$)/.test(url)) {
    throw new ApiError(400, "A browser cannot reach something named . or ..");
  }
  const bearer = token.get();
  const headers = { ...init.headers, ...(bearer && { Authorization: `Bearer ${bearer}` }) };
  const response = await fetch(url, { cache: "no-store", ...init, headers }).catch(
    (error: unknown) => {
      if (init.signal?.aborted) throw error;
      reachable.set(false);
      throw new ApiError(0, "The server cannot be reached.");
    },
  );
  reachable.set(true);
  if (response.ok) return response;
  // The token endpoint refuses what is in the form, and not the bearer.
  if (response.status === 401 && url !== "/token" && bearer === token.get()) token.set(null);
  throw new ApiError(response.status, await messageOf(response));
}

/** A `body` that is a string is JSON already. */
export async function call<T>(
  method: string,
  url: string,
  body?: object | string,
  signal?: AbortSignal,
): Promise<T> {
  const response = await send(url, {
    method,
    signal,
    headers: body ? { "Content-Type": "application/json" } : {},
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  return JSON.parse((await response.text()) || "{}", keepExact) as T;
}

export const get = <T>(url: string, signal?: AbortSignal) => call<T>("GET", url, undefined, signal);
