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
  const link = (resource: Resource) => {
    const { id } = runOf(resource);
    return <Link to={path`/p/${project}/jobs/${region}/${kind}/${id}`}>{id}</Link>;
  };
  const took = (resource: Resource) => {
    const { millis } = runOf(resource);
    return millis !== undefined && duration(millis);
  };
  return (
    <Section title={title}>
      <PagedGrid
        label={title}
        pages={usePages(url, googlePaging<Resource>(kind), 2000)}
        empty="There are none."
        columns={[
          { title: "Id", cell: link },
          { title: "State", cell: (resource) => <State of={runOf(resource).state} /> },
          { title: "Engine", cell: (resource) => runOf(resource).engine },
          {
            title: kind === "jobs" ? "Cluster" : "By",
            cell: (resource) => resource.placement?.clusterName ?? resource.creator,
          },
          { title: "Submitted", kind: "time", cell: (resource) => time(runOf(resource).created) },
          { title: "Took", kind: "number", cell: took },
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
