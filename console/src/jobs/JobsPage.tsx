import { Link } from "react-router";

import { path, withQuery } from "../api/http.ts";
import { googlePaging, usePages } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { State } from "../parts/Facts.tsx";
import { duration, time } from "../parts/format.ts";
import { PagedGrid } from "../parts/Grid.tsx";
import { Page, Section } from "../parts/Page.tsx";
import { collectionPath, type Kind, type Resource, runOf } from "./dataproc.ts";
import { Regions } from "./Regions.tsx";

function Runs({ region, kind }: { region: string; kind: Kind }) {
  const project = useProject();
  const url = withQuery(collectionPath(project, region, kind), { pageSize: 25 });
  const title = `${kind === "jobs" ? "Jobs" : "Batches"} in ${region}`;
  const paging = googlePaging<Resource>(kind);
  const runs = usePages(
    url,
    { ...paging, items: (page) => paging.items(page).map((each) => runOf(kind, each)) },
    2000,
  );
  return (
    <Section title={title}>
      <PagedGrid
        label={title}
        pages={runs}
        empty="There are none."
        columns={[
          {
            title: "Id",
            cell: ({ id }) => (
              <Link to={path`/p/${project}/jobs/${region}/${kind}/${id}`}>{id}</Link>
            ),
          },
          { title: "State", cell: (run) => <State of={run.state} /> },
          { title: "Engine", cell: (run) => run.engine },
          { title: kind === "jobs" ? "Cluster" : "By", cell: (run) => run.cluster ?? run.creator },
          { title: "Submitted", kind: "time", cell: (run) => time(run.created) },
          {
            title: "Took",
            kind: "number",
            cell: ({ millis }) => millis !== undefined && duration(millis),
          },
        ]}
      />
    </Section>
  );
}

export function JobsPage() {
  return (
    <Page title="Jobs and batches">
      <Regions example="gcloud dataproc batches submit pyspark job.py --region=us-central1 --deps-bucket=lake">
        {(region) => (
          <div key={region}>
            <Runs region={region} kind="jobs" />
            <Runs region={region} kind="batches" />
          </div>
        )}
      </Regions>
    </Page>
  );
}
