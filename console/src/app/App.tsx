import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { BrowserRouter, Navigate, Route, Routes } from "react-router";

import { AccessPage } from "../access/AccessPage.tsx";
import { AccountPage } from "../access/AccountPage.tsx";
import { AuditPage } from "../access/AuditPage.tsx";
import { get, path, statusOf } from "../api/http.ts";
import { cache } from "../api/queries.ts";
import { BucketPage } from "../buckets/BucketPage.tsx";
import { BucketsPage } from "../buckets/BucketsPage.tsx";
import { CatalogPage } from "../catalog/CatalogPage.tsx";
import { DroppedPage } from "../catalog/DroppedPage.tsx";
import { SearchPage } from "../catalog/SearchPage.tsx";
import { ViewPage } from "../catalog/ViewPage.tsx";
import { ClustersPage } from "../jobs/ClustersPage.tsx";
import { JobPage } from "../jobs/JobPage.tsx";
import { JobsPage } from "../jobs/JobsPage.tsx";
import { Empty, Loaded } from "../parts/Loaded.tsx";
import { Page } from "../parts/Page.tsx";
import { type Session, SessionContext } from "../session/session.ts";
import { keepTokenFresh } from "../session/signIn.ts";
import { SignInPage } from "../session/SignInPage.tsx";
import { token } from "../session/token.ts";
import { useSignal } from "../signal.ts";
import { SqlPage } from "../sql/SqlPage.tsx";
import { TablePage } from "../table/TablePage.tsx";
import { OfflineBanner } from "./OfflineBanner.tsx";
import { Shell } from "./Shell.tsx";

function SignedIn({ session }: { session: Session }) {
  useEffect(keepTokenFresh, []);
  const home = <Navigate replace to={path`/p/${session["default-project"]}/catalog`} />;
  return (
    <SessionContext value={session}>
      <BrowserRouter basename="/console" useTransitions={false}>
        <Routes>
          <Route path="p/:project" element={<Shell />}>
            <Route index element={<Navigate replace to="catalog" />} />
            <Route path="catalog" element={<CatalogPage />} />
            <Route path="catalog/table" element={<TablePage />} />
            <Route path="catalog/view" element={<ViewPage />} />
            <Route path="search" element={<SearchPage />} />
            <Route path="sql" element={<SqlPage />} />
            <Route path="dropped" element={<DroppedPage />} />
            <Route path="jobs" element={<JobsPage />} />
            <Route path="jobs/:region/:kind/:id" element={<JobPage />} />
            <Route path="clusters" element={<ClustersPage />} />
            <Route path="buckets" element={<BucketsPage />} />
            <Route path="buckets/:bucket" element={<BucketPage />} />
            <Route path="access" element={<AccessPage />} />
            <Route path="access/:email" element={<AccountPage />} />
            <Route path="audit" element={<AuditPage />} />
            <Route
              path="*"
              element={
                <Page title="No such page">
                  <Empty>The console has nothing at this address.</Empty>
                </Page>
              }
            />
          </Route>
          <Route path="*" element={home} />
        </Routes>
      </BrowserRouter>
    </SessionContext>
  );
}

// Nothing that one person has read may be shown to the next.
const PRINCIPAL_KEY = "tarn.principal";

async function loadSession(hasToken: boolean): Promise<Session | null> {
  // To ask without a token would put a denial in the audit log.
  const ways = hasToken ? undefined : await get<{ required: boolean }>("/admin/v1/sign-in");
  const session = ways?.required
    ? null
    : await get<Session>("/admin/v1/session").catch((error: unknown) => {
        if (statusOf(error) === 401) return null;
        throw error;
      });
  const lastPrincipal = sessionStorage.getItem(PRINCIPAL_KEY);
  if (lastPrincipal && session?.principal !== lastPrincipal) {
    cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "session" });
    sessionStorage.clear();
  }
  if (session) sessionStorage.setItem(PRINCIPAL_KEY, session.principal);
  return session;
}

export function App({ refusal }: { refusal?: string }) {
  const bearer = useSignal(token);
  const session = useQuery({
    queryKey: ["session", bearer],
    queryFn: () => loadSession(bearer !== null),
    placeholderData: (previous) => (bearer ? previous : undefined),
    gcTime: 0,
  });
  return (
    <>
      <OfflineBanner />
      {refusal && session.data && (
        <div className="banner" role="alert">
          {refusal}. You are still signed in as {session.data.principal}.
        </div>
      )}
      <Loaded query={session}>
        {(known) =>
          known ? (
            <SignedIn key={known.principal} session={known} />
          ) : (
            <SignInPage refusal={refusal} />
          )
        }
      </Loaded>
    </>
  );
}
