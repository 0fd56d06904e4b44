import type { ReactNode } from "react";

import { statusOf } from "../api/http.ts";

export interface Loading<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

const HEADINGS: Record<number, string> = {
  0: "Offline",
  403: "You may not see this",
  404: "Not found",
};

export function Waiting({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <p className="waiting" role="status">
      {children}
    </p>
  );
}

/** Shows what a query has read, or why it has not. Only a refusal takes away what was shown. */
export function Loaded<T>({
  query,
  children,
}: {
  query: Loading<T>;
  children: (data: T) => ReactNode;
}) {
  const status = statusOf(query.error) ?? -1;
  if (query.data !== undefined && status !== 403 && status !== 404) return children(query.data);
  if (!query.error) return <Waiting />;
  return (
    <div className="state" role="alert">
      <strong>{HEADINGS[status] ?? "That did not work"}</strong>
      <p>{query.error.message}</p>
      {status === 403 && <p>Ask an owner of the project for a role that has it.</p>}
      <button onClick={() => void query.refetch()}>Try again</button>
    </div>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return <div className="state">{children}</div>;
}

/** Why a change was not made. */
export function Problem({ error }: { error: Error | null }) {
  return (
    error && (
      <p className="problem" role="alert">
        {error.message}
      </p>
    )
  );
}
