import { path } from "../api/http.ts";

export interface QueryJob {
  jobReference: { jobId: string };
  configuration: { query?: { query: string } };
  status: { state: string; errorResult?: { message: string; reason: string } };
  statistics: {
    creationTime: string;
    startTime?: string;
    endTime?: string;
    query?: {
      totalBytesProcessed?: string;
      numDmlAffectedRows?: string;
      ddlOperationPerformed?: string;
      schema?: object;
    };
  };
}

export const jobsPath = (project: string) => path`/bigquery/v2/projects/${project}/jobs`;

export const jobPath = (project: string, id: string) => jobsPath(project) + path`/${id}`;

export const resultsPath = (project: string, id: string) =>
  path`/bigquery/v2/projects/${project}/queries/${id}`;

export function stateOf({ status }: QueryJob): string {
  if (!status.errorResult) return status.state;
  return status.errorResult.reason === "stopped" ? "cancelled" : "failed";
}
