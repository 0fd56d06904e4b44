import { call, path } from "../api/http.ts";
import { googlePaging, useGet, usePages } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { Action } from "../parts/Action.tsx";
import { State } from "../parts/Facts.tsx";
import { time } from "../parts/format.ts";
import { PagedGrid } from "../parts/Grid.tsx";
import { Page, Section } from "../parts/Page.tsx";
import { collectionPath } from "./dataproc.ts";
import { Regions } from "./Regions.tsx";

interface Cluster {
  clusterName: string;
  status: { state: string; stateStartTime: string; detail?: string };
  config: {
    softwareConfig?: { optionalComponents?: string[] };
    endpointConfig: { httpPorts: Record<string, string> };
  };
}

// A link is good for five minutes.
const LINK_RENEWAL_MILLIS = 60_000;

function WebLinks({ url }: { url: string }) {
  const cluster = useGet<Cluster>(url, () => LINK_RENEWAL_MILLIS).data;
  const links = Object.entries(cluster?.config.endpointConfig.httpPorts ?? {});
  return (
    <span className="links">
      {links.map(([title, href]) => (
        <a key={title} href={href} target="_blank" rel="noreferrer">
          {title}
        </a>
      ))}
    </span>
  );
}

function Clusters({ region }: { region: string }) {
  const url = collectionPath(useProject(), region, "clusters");
  const urlOf = (cluster: Cluster) => url + path`/${cluster.clusterName}`;
  const remove = (cluster: Cluster) => (
    <Action
      verb="Delete"
      on={cluster.clusterName}
      tone="danger"
      run={() => call("DELETE", urlOf(cluster))}
    >
      <p>Its jobs are cancelled. Its notebooks are saved to its bucket.</p>
    </Action>
  );
  return (
    <Section title={`In ${region}`}>
      <PagedGrid
        label={`Clusters in ${region}`}
        pages={usePages(url, googlePaging<Cluster>("clusters"), 2000)}
        keyOf={(cluster) => cluster.clusterName}
        empty="There are none."
        columns={[
          { title: "Name", cell: (cluster) => cluster.clusterName },
          {
            title: "State",
            cell: ({ status }) => (
              <>
                <State of={status.state} /> {status.detail}
              </>
            ),
          },
          { title: "Since", kind: "time", cell: ({ status }) => time(status.stateStartTime) },
          {
            title: "Components",
            cell: ({ config }) => config.softwareConfig?.optionalComponents?.join(", "),
          },
          {
            title: "Web interfaces",
            cell: (cluster) =>
              cluster.status.state === "RUNNING" && <WebLinks url={urlOf(cluster)} />,
          },
          { title: "Actions", kind: "actions", cell: remove },
        ]}
      />
    </Section>
  );
}

export function ClustersPage() {
  return (
    <Page title="Clusters">
      <Regions example="gcloud dataproc clusters create one --region=us-central1 --enable-component-gateway">
        {(region) => <Clusters key={region} region={region} />}
      </Regions>
    </Page>
  );
}
