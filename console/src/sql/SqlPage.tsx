import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useEffect, useState } from "react";
import { useSearchParams } from "react-router";

import { call, get, isRefusal, withQuery } from "../api/http.ts";
import { cache, useChange } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { CopyButton } from "../parts/Code.tsx";
import { Loaded, Problem, Waiting } from "../parts/Loaded.tsx";
import { Page, Section } from "../parts/Page.tsx";
import { jobPath, jobsPath, type QueryJob, resultsPath } from "./jobs.ts";
import { QueryHistory } from "./QueryHistory.tsx";
import { Result } from "./Result.tsx";

const Editor = lazy(() => import("./Editor.tsx"));

const DRAFT_KEY = "tarn.sql";
const MAX_LINK_CHARACTERS = 6000;

const isDone = (job?: QueryJob) => job?.status.state === "DONE";

function useJob(project: string, id: string | null) {
  return useQuery<QueryJob>({
    queryKey: ["job", project, id],
    enabled: id !== null,
    refetchInterval: ({ state }) =>
      isRefusal(state.error) || isDone(state.data) ? false : state.error ? 2000 : 200,
    queryFn: async ({ signal }) => {
      // This returns as soon as the job ends. A failure of the job is in its resource too.
      const wait = withQuery(resultsPath(project, id!), { timeoutMs: 800, maxResults: 0 });
      await get(wait, signal).catch(() => null);
      return get<QueryJob>(jobPath(project, id!), signal);
    },
  });
}

/** The address has a job, or a text to edit. A link never runs anything. */
export function SqlPage() {
  const project = useProject();
  const [parameters, setParameters] = useSearchParams();
  const id = parameters.get("job");
  const job = useJob(project, id);
  const given = parameters.get("text") ?? job.data?.configuration.query?.query;

  const [text, setText] = useState(given ?? sessionStorage.getItem(DRAFT_KEY) ?? "");
  const [taken, setTaken] = useState(given);
  if (given !== undefined && given !== taken) {
    setTaken(given);
    setText(given);
  }
  useEffect(() => sessionStorage.setItem(DRAFT_KEY, text), [text]);

  const hasEnded = isDone(job.data);
  useEffect(() => {
    if (hasEnded)
      void cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "job" });
  }, [hasEnded, id]);

  const start = useChange(async (query: string) => {
    const made = await call<QueryJob>("POST", jobsPath(project), {
      configuration: { query: { query } },
    });
    setTaken(query);
    cache.setQueryData(["job", project, made.jobReference.jobId], made);
    setParameters({ job: made.jobReference.jobId });
  });
  const cancel = useChange(() => call("POST", `${jobPath(project, id!)}/cancel`, {}));
  const isRunning = id !== null && !hasEnded && !isRefusal(job.error);
  const run = (query: string) => {
    if (query.trim() && !isRunning && !start.isPending) start.mutate(query);
  };

  const link = withQuery(location.origin + location.pathname, { text });
  const actions = (
    <>
      {link.length <= MAX_LINK_CHARACTERS && <CopyButton title="Copy a link" text={link} />}
      {isRunning && <button onClick={() => cancel.mutate()}>Cancel</button>}
      <button className="primary" aria-disabled={isRunning} onClick={() => run(text)}>
        Run
      </button>
    </>
  );
  const failure = text === given ? job.data?.status.errorResult?.message : undefined;
  return (
    <Page title="SQL" actions={actions}>
      <Suspense fallback={<Waiting />}>
        <Editor project={project} text={text} failure={failure} onChange={setText} onRun={run} />
      </Suspense>
      <p className="quiet">GoogleSQL. Ctrl+Enter runs it, and Ctrl+Space completes a name.</p>
      <Problem error={start.error ?? cancel.error} />
      {id !== null && (
        <Loaded query={job}>{(known) => <Result key={id} project={project} job={known} />}</Loaded>
      )}
      <Section title="History">
        <QueryHistory project={project} />
      </Section>
    </Page>
  );
}
