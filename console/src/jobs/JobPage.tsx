import { useParams } from "react-router";

import { call, path } from "../api/http.ts";
import { useGet } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { Action } from "../parts/Action.tsx";
import { Code } from "../parts/Code.tsx";
import { Facts, State } from "../parts/Facts.tsx";
import { duration, time } from "../parts/format.ts";
import { Loaded } from "../parts/Loaded.tsx";
import { Page, Section } from "../parts/Page.tsx";
import { collectionPath, type Kind, type Resource, runOf } from "./dataproc.ts";
import { Output } from "./Output.tsx";

function Details({ kind, resource, region }: { kind: Kind; resource: Resource; region: string }) {
  const run = runOf(kind, resource);
  return (
    <>
      <Facts
        of={{
          Engine: run.engine,
          Region: region,
          Cluster: run.cluster,
          By: run.creator,
          Submitted: time(run.created),
          Took: run.millis !== undefined && duration(run.millis),
          Detail: run.detail,
        }}
      />
      <Section title="Output">
        <Output key={run.output} uri={run.output} hasEnded={run.hasEnded} />
      </Section>
      <details>
        <summary>Its whole record</summary>
        <Code label="the record" text={JSON.stringify(resource, null, 2)} />
      </details>
    </>
  );
}

export function JobPage() {
  const project = useProject();
  const { region, kind, id } = useParams() as { region: string; kind: Kind; id: string };
  const url = collectionPath(project, region, kind === "jobs" ? kind : "batches") + path`/${id}`;
  const job = useGet<Resource>(url, (resource) =>
    resource && runOf(kind, resource).hasEnded ? false : 1000,
  );
  const run = job.data && runOf(kind, job.data);
  const cancelled = kind === "jobs" ? url : `/v1/${run?.operation}`;
  return (
    <Page
      title={id}
      above={[{ title: "Jobs and batches", to: path`/p/${project}/jobs` }]}
      badge={
        run && (
          <span role="status">
            <State of={run.state} />
          </span>
        )
      }
      actions={
        run?.hasEnded === false && (
          <Action
            verb="Stop"
            on={id}
            tone="danger"
            run={() => call("POST", `${cancelled}:cancel`, {})}
          >
            <p>Its processes are ended. What it has committed stays.</p>
          </Action>
        )
      }
    >
      <Loaded query={job}>
        {(resource) => <Details kind={kind} resource={resource} region={region} />}
      </Loaded>
    </Page>
  );
}
