import { path } from "../api/http.ts";

export type Kind = "jobs" | "batches";

interface Status {
  state: string;
  stateStartTime: string;
  details?: string;
}

/** A job's or a batch's resource, which have different fields for the same things. */
export interface Resource {
  reference?: { jobId: string };
  placement?: { clusterName: string };
  status?: Status;
  statusHistory?: Status[];
  driverOutputResourceUri?: string;

  name?: string;
  createTime?: string;
  creator?: string;
  operation?: string;
  state?: string;
  stateMessage?: string;
  stateTime?: string;
  runtimeInfo?: { outputUri: string };
}

export function runOf(resource: Resource) {
  const state = resource.state ?? resource.status!.state;
  const created =
    resource.createTime ?? (resource.statusHistory?.[0] ?? resource.status!).stateStartTime;
  const hasEnded = /^(DONE|SUCCEEDED|ERROR|FAILED|CANCELLED)$/.test(state);
  const since = resource.stateTime ?? resource.status!.stateStartTime;
  return {
    id: resource.reference?.jobId ?? resource.name!.split("/").at(-1)!,
    engine: Object.keys(resource)
      .find((key) => /(Job|Batch)$/.test(key))
      ?.replace(/(Job|Batch)$/, ""),
    state,
    hasEnded,
    created,
    millis: hasEnded ? Date.parse(since) - Date.parse(created) : undefined,
    detail: resource.stateMessage ?? resource.status?.details,
    output: resource.driverOutputResourceUri ?? resource.runtimeInfo!.outputUri,
  };
}

export const collectionPath = (project: string, region: string, kind: Kind | "clusters") =>
  path`/v1/projects/${project}/${kind === "batches" ? "locations" : "regions"}/${region}/${kind}`;
