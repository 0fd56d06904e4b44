import { useEffect } from "react";

import { reachable, send } from "../api/http.ts";
import { cache } from "../api/queries.ts";
import { useSignal } from "../signal.ts";

const PROBE_MILLIS = 2000;

export function OfflineBanner() {
  const isReachable = useSignal(reachable);
  useEffect(() => {
    if (isReachable) return;
    const timer = setInterval(() => void send("/healthz").catch(() => null), PROBE_MILLIS);
    return () => {
      clearInterval(timer);
      void cache.invalidateQueries();
    };
  }, [isReachable]);
  if (isReachable) return null;
  return (
    <div className="banner" role="alert">
      Offline. What is shown may be out of date; the console will carry on when Tarn is back.
    </div>
  );
}
