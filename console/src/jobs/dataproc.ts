import { path } from "../api/http.ts";

export type Kind = "jobs" | "batches";

interface Status {
  state: string;
  stateStartTime: string;
  details?: string;
}

interface Job {
  reference: { jobId: string };
  placement: { clusterName: string };
  status: Status;
  statusHistory: Status[];
  driverOutputResourceUri: string;
}

interface Batch {
  name: string;
  createTime: string;
  creator: string;
  operation: string;
  state: string;
  stateMessage?: string;
  stateTime: string;
  runtimeInfo: { outputUri: string };
}

/** It also has whatever else its author sent, so only its own kind's fields are to be believed. */
export type Resource = Job & Batch;

export interface Run {
  id: string;
  engine?: string;
  cluster?: string;
  creator?: string;
  operation?: string;
  state: string;
  detail?: string;
  created: string;
  output: string;
  hasEnded: boolean;
  millis?: number;
}

const ofJob = (job: Job) => ({
  id: job.reference.jobId,
  cluster: job.placement.clusterName,
  state: job.status.state,
  detail: job.status.details,
  created: (job.statusHistory[0] ?? job.status).stateStartTime,
  since: job.status.stateStartTime,
  output: job.driverOutputResourceUri,
});

const ofBatch = (batch: Batch) => ({
  id: batch.name.split("/").at(-1)!,
  creator: batch.creator,
  operation: batch.operation,
  state: batch.state,
  detail: batch.stateMessage,
  created: batch.createTime,
  since: batch.stateTime,
  output: batch.runtimeInfo.outputUri,
});

export function runOf(kind: Kind, resource: Resource): Run {
  const { since, ...run } = kind === "jobs" ? ofJob(resource) : ofBatch(resource);
  const suffix = kind === "jobs" ? "Job" : "Batch";
  const hasEnded = /^(DONE|SUCCEEDED|ERROR|FAILED|CANCELLED)$/.test(run.state);
  return {
    ...run,
    engine: ["spark", "sparkSql", "pyspark", "flink"].find((name) => name + suffix in resource),
    hasEnded,
    millis: hasEnded ? Date.parse(since) - Date.parse(run.created) : undefined,
  };
}

export const collectionPath = (project: string, region: string, kind: Kind | "clusters") =>
  path`/v1/projects/${project}/${kind === "batches" ? "locations" : "regions"}/${region}/${kind}`;
