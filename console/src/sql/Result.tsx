import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { get, withQuery } from "../api/http.ts";
import { count, duration, plural, size } from "../parts/format.ts";
import { Loaded, Problem, Waiting } from "../parts/Loaded.tsx";
import { Section } from "../parts/Page.tsx";
import { downloadCsv } from "./csv.ts";
import { type QueryJob, resultsPath } from "./jobs.ts";
import { ISO_TIMES, type RowPage } from "./rows.ts";
import { RowsGrid } from "./RowsGrid.tsx";

const ROWS_PER_PAGE = 100;

function ResultRows({ url, cost }: { url: string; cost: string }) {
  // Where each page so far began. A page of large rows is shorter.
  const [starts, setStarts] = useState([0]);
  const start = starts.at(-1)!;
  const page = useQuery({
    queryKey: [url, start],
    queryFn: ({ signal }) =>
      get<RowPage>(
        withQuery(url, { startIndex: start, maxResults: ROWS_PER_PAGE, ...ISO_TIMES }),
        signal,
      ),
    placeholderData: keepPreviousData,
    staleTime: "static",
  });
  const [saved, setSaved] = useState(0);
  const save = useMutation({ mutationFn: () => downloadCsv(url, setSaved) });
  return (
    <Loaded query={page}>
      {(shown) => {
        const end = start + (shown.rows?.length ?? 0);
        const hasNext = !page.isPlaceholderData && end < Number(shown.totalRows);
        const actions = (
          <>
            <span className="quiet" role="status">
              {end > 0 && `${count(start + 1)}–${count(end)} of `}
              {plural(shown.totalRows, "row")} · {cost}
            </span>
            <button
              aria-disabled={start === 0}
              onClick={() => start > 0 && setStarts(starts.slice(0, -1))}
            >
              Previous
            </button>
            <button aria-disabled={!hasNext} onClick={() => hasNext && setStarts([...starts, end])}>
              Next
            </button>
            <button onClick={() => save.isPending || save.mutate()}>
              {save.isPending ? `${count(saved)} rows…` : "Download CSV"}
            </button>
          </>
        );
        return (
          <Section title="Result" actions={actions}>
            <Problem error={save.error} />
            <RowsGrid page={shown} />
          </Section>
        );
      }}
    </Loaded>
  );
}

export function Result({ project, job }: { project: string; job: QueryJob }) {
  const { state, errorResult } = job.status;
  if (state !== "DONE") return <Waiting>{state === "PENDING" ? "Waiting…" : "Running…"}</Waiting>;
  if (errorResult) return <Problem error={new Error(errorResult.message)} />;
  const { startTime, endTime, query = {} } = job.statistics;
  const cost = `${duration(Number(endTime) - Number(startTime))} · ${size(query.totalBytesProcessed ?? 0)} read`;
  const affected = query.numDmlAffectedRows;
  if (query.schema && !query.ddlOperationPerformed && affected === undefined) {
    return <ResultRows url={resultsPath(project, job.jobReference.jobId)} cost={cost} />;
  }
  return (
    <p className="notice good" role="status">
      {affected === undefined ? "Done" : `${plural(affected, "row")} affected`} · {cost}
    </p>
  );
}
