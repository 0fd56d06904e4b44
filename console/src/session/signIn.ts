import { call, send, statusOf } from "../api/http.ts";
import { token } from "./token.ts";

const HOME = "/console/";
const RETURN_PATH = "/console/signed-in";
const DEPARTURE_KEY = "tarn.departure";
const RETRY_SECONDS = 10;

interface Departure {
  issuer: string;
  state: string;
  verifier: string;
  from: string;
}

async function grant(form: Record<string, string>) {
  const response = await send("/token", { method: "POST", body: new URLSearchParams(form) });
  return (await response.json()) as { access_token: string; expires_in: number };
}

/** Sends the browser to an OpenID Connect provider, from which it comes back to this page. */
export async function depart(issuer: string): Promise<void> {
  const { url, state, verifier } = await call<Departure & { url: string }>(
    "POST",
    "/admin/v1/sign-in/begin",
    { issuer, "redirect-uri": location.origin + RETURN_PATH },
  );
  const departure: Departure = { issuer, state, verifier, from: location.href };
  sessionStorage.setItem(DEPARTURE_KEY, JSON.stringify(departure));
  location.assign(url);
}

async function returnFromProvider(): Promise<void> {
  const reply = new URLSearchParams(location.search);
  const departure = JSON.parse(sessionStorage.getItem(DEPARTURE_KEY) ?? "null") as Departure | null;
  sessionStorage.removeItem(DEPARTURE_KEY);
  history.replaceState(null, "", departure?.from ?? HOME);
  if (
    departure?.state !== reply.get("state") ||
    departure.issuer !== (reply.get("iss") ?? departure.issuer)
  ) {
    throw new Error("That sign-in did not begin in this tab. Try again.");
  }
  if (!reply.has("code")) {
    throw new Error(
      `The provider refused: ${reply.get("error_description") ?? reply.get("error")}`,
    );
  }
  const granted = await call<{ token: string }>("POST", "/admin/v1/sign-in/finish", {
    issuer: departure.issuer,
    code: reply.get("code"),
    verifier: departure.verifier,
    "redirect-uri": location.origin + RETURN_PATH,
  });
  token.set(granted.token);
  await call("GET", "/admin/v1/session"); // So that a refusal of the token is shown.
}

const linkInAddress = () => new URLSearchParams(location.hash.slice(1)).get("link");

/** Finishes a sign-in that the address holds. Returns why it failed, if it did. */
export async function arrive(): Promise<string | undefined> {
  addEventListener("hashchange", () => linkInAddress() && location.reload());
  const code = linkInAddress();
  try {
    if (location.pathname === RETURN_PATH) await returnFromProvider();
    if (!code) return;
    history.replaceState(null, "", location.pathname + location.search);
    token.set((await grant({ grant_type: "urn:tarn:grant-type:link", code })).access_token);
  } catch (error) {
    return (error as Error).message;
  }
}

/** Exchanges the token halfway through each one's life. Returns a function that stops that. */
export function keepTokenFresh(): () => void {
  let timer: number | undefined;
  let stopped = false;
  const after = (seconds: number) => {
    if (!stopped) timer = setTimeout(() => void renew(), seconds * 1000);
  };
  const renew = async () => {
    const current = token.get();
    if (!current) return;
    try {
      const fresh = await grant({
        grant_type: "urn:ietf:params:oauth:grant-type:token-exchange",
        subject_token: current,
      });
      if (token.get() === current) token.set(fresh.access_token);
      after(Math.max(fresh.expires_in / 2, 1));
    } catch (error) {
      if (statusOf(error) !== 401) after(RETRY_SECONDS);
      else if (token.get() === current) token.set(null);
    }
  };
  after(1);
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
