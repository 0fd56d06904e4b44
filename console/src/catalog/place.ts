import { useSearchParams } from "react-router";

import type { Match } from "../api/iceberg.ts";
import { path } from "../api/http.ts";
import { useProject } from "../app/project.ts";
import type { Crumb } from "../parts/Page.tsx";

/** A catalog, a namespace in it, or a table or view in that. */
export interface Place {
  project: string;
  catalog: string;
  namespace: string[];
  entry?: { kind: "table" | "view"; name: string };
}

// Names can hold any character, so an address has them in its query.
export function usePlace(kind?: "table" | "view"): Place {
  const project = useProject();
  const [parameters] = useSearchParams();
  return {
    project,
    catalog: parameters.get("catalog") ?? project,
    namespace: parameters.getAll("namespace"),
    entry: kind && { kind, name: parameters.get("name") ?? "" },
  };
}

export function placeOf(project: string, catalog: string, { kind, namespace, name }: Match): Place {
  return {
    project,
    catalog,
    namespace,
    entry: kind === "namespace" ? undefined : { kind, name: name! },
  };
}

export function linkTo({ project, catalog, namespace, entry }: Place): string {
  const parameters = new URLSearchParams(catalog === project ? {} : { catalog });
  for (const level of namespace) parameters.append("namespace", level);
  if (entry) parameters.set("name", entry.name);
  return `${path`/p/${project}/catalog`}${entry ? `/${entry.kind}` : ""}?${parameters}`;
}

export function crumbsAbove(place: Place): Crumb[] {
  const titles = [place.catalog, ...place.namespace].slice(0, place.entry ? undefined : -1);
  return titles.map((title, depth) => ({
    title,
    to: linkTo({ ...place, namespace: place.namespace.slice(0, depth), entry: undefined }),
  }));
}

export const partsOf = ({ namespace, entry }: Place) =>
  entry ? [...namespace, entry.name] : namespace;

export const dotted = (place: Place) => partsOf(place).join(".");

/** What clients call the catalog. */
export const prefixOf = ({ project, catalog }: Place) =>
  catalog === project ? project : `${project}.${catalog}`;

function within({ namespace, entry }: Place): string {
  if (namespace.length === 0) return "";
  const space = path`/namespaces/${namespace.join("\x1f")}`;
  return entry ? space + path`/${entry.kind}s/${entry.name}` : space;
}

export const restPath = (place: Place) => path`/iceberg/v1/${prefixOf(place)}` + within(place);

export const ownPath = (place: Place) =>
  path`/admin/v1/catalogs/${prefixOf(place)}` + within(place);
