import { useQuery } from "@tanstack/react-query";
import { useParams } from "react-router";

import { call, get, path } from "../api/http.ts";
import { useGet } from "../api/queries.ts";
import { useSession } from "../session/session.ts";

export const useProject = () => useParams().project!;

/** Someone may have a table in a project that they cannot list, so two are always offered. */
export function useProjects(): string[] {
  const always = [useSession()["default-project"], useProject()];
  const listed = useGet<{ projects: { projectId: string }[] }>("/v1/projects").data?.projects;
  return [...new Set([...always, ...(listed ?? []).map((each) => each.projectId)])].sort();
}

async function listCatalogs(project: string): Promise<string[]> {
  // To ask without the right would put a denial in the audit log at every visit.
  const held = await call<{ permissions?: string[] }>(
    "POST",
    path`/v1/projects/${project}:testIamPermissions`,
    { permissions: ["biglake.catalogs.list"] },
  );
  if (!held.permissions?.length) return [];
  const listed = await get<{ "iceberg-catalogs": { name: string }[] }>(
    path`/iceberg/v1/restcatalog/extensions/projects/${project}/catalogs`,
  );
  return listed["iceberg-catalogs"].map(({ name }) => name.split("/").at(-1)!);
}

/** The default catalog, which has the project's name, comes first. */
export function useCatalogs(): string[] {
  const project = useProject();
  const listed = useQuery({
    queryKey: ["catalogs", project],
    queryFn: () => listCatalogs(project),
  });
  return [...new Set([project, ...(listed.data ?? [])])];
}
