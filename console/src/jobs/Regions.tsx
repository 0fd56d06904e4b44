import type { ReactNode } from "react";

import { path } from "../api/http.ts";
import { useGet } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { Code } from "../parts/Code.tsx";
import { Empty, Loaded } from "../parts/Loaded.tsx";
import { useSession } from "../session/session.ts";

interface RegionsProps {
  /** The gcloud command that makes the first one. */
  example: string;
  children: (region: string) => ReactNode;
}

/** Shows something for each region in which the project has had work. */
export function Regions({ example, children }: RegionsProps) {
  const url = path`/admin/v1/projects/${useProject()}/regions`;
  const runsJobs = useSession()["runs-jobs"];
  const empty = (
    <Empty>
      <strong>{runsJobs ? "There are none yet" : "This server runs no jobs"}</strong>
      <p>{runsJobs ? "gcloud starts them:" : "To run Spark and Flink, start it so:"}</p>
      <Code
        label="the commands"
        text={
          runsJobs ? `eval "$(tarn env)"\n${example}` : "tarn runtime install\ntarn serve --jobs"
        }
      />
    </Empty>
  );
  return (
    <Loaded query={useGet<{ regions: string[] }>(url, () => 5000)}>
      {({ regions }) => (regions.length > 0 ? regions.map(children) : empty)}
    </Loaded>
  );
}
