import { Link } from "react-router";

import { withQuery } from "../api/http.ts";
import { googlePaging, usePages } from "../api/queries.ts";
import { State } from "../parts/Facts.tsx";
import { time } from "../parts/format.ts";
import { PagedGrid } from "../parts/Grid.tsx";
import { jobsPath, type QueryJob, stateOf } from "./jobs.ts";

function firstWords(job: QueryJob): string {
  const text =
    job.configuration.query?.query.slice(0, 1000).trim().replace(/\s+/g, " ") || "A load";
  return text.length > 110 ? `${text.slice(0, 110)}…` : text;
}

/** The person's own jobs of the last week, whichever client ran them. */
export function QueryHistory({ project }: { project: string }) {
  const url = withQuery(jobsPath(project), { maxResults: 10 });
  return (
    <PagedGrid
      label="Queries"
      pages={usePages(url, googlePaging<QueryJob>("jobs"))}
      empty="What you run will be listed here."
      columns={[
        {
          title: "Started",
          kind: "time",
          cell: (job) => time(Number(job.statistics.creationTime)),
        },
        { title: "State", cell: (job) => <State of={stateOf(job)} /> },
        {
          title: "Text",
          kind: "code",
          cell: (job) => (
            <Link to={withQuery("", { job: job.jobReference.jobId })}>{firstWords(job)}</Link>
          ),
        },
      ]}
    />
  );
}
