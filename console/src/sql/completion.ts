import type { Completion, CompletionSource } from "@codemirror/autocomplete";

import { get } from "../api/http.ts";
import type { Outline } from "../api/iceberg.ts";
import { cache } from "../api/queries.ts";
import { dotted, ownPath, placeOf } from "../catalog/place.ts";
import { searchCatalog } from "../catalog/SearchPage.tsx";
import { currentSchema, flatten } from "../table/schema.ts";
import { identifier, sqlName } from "./names.ts";

const MAX_TABLES = 8;
const BEFORE_TABLE = String.raw`\b(?:from|join|into|update|merge|table|view)\s+`;

/** Forgives failures: a name that is half typed or forbidden just has no completions. */
function remembered(key: string[], find: () => Promise<Completion[]>): Promise<Completion[]> {
  return cache.fetchQuery({
    queryKey: key,
    staleTime: 30_000,
    queryFn: () => find().catch(() => []),
  });
}

async function tablesLike(project: string, typed: string): Promise<Completion[]> {
  const { matches } = await searchCatalog(project, project, typed);
  return matches.flatMap((match) => {
    const place = placeOf(project, project, match);
    const apply = sqlName(place);
    return apply ? [{ label: dotted(place), apply, detail: match.kind, boost: 1 }] : [];
  });
}

async function columnsOf(project: string, space: string, name: string): Promise<Completion[]> {
  const place = placeOf(project, project, { kind: "table", namespace: [space], name });
  const { metadata } = await get<Outline>(`${ownPath(place)}/outline`);
  return flatten(currentSchema(metadata).fields).map(({ name, type }) => ({
    label: name,
    apply: identifier(name),
    detail: type,
    boost: 1,
  }));
}

/** Tables of the default catalog where one is due, and elsewhere the columns of those named. */
export function completeNames(project: string): CompletionSource {
  return async (context) => {
    const path = context.matchBefore(/[\w.]*/)!;
    if (!path.text && !context.explicit) return null;
    const before = context.state.sliceDoc(Math.max(path.from - 100, 0), path.from);
    if (new RegExp(`${BEFORE_TABLE}$`, "i").test(before)) {
      const find = () => tablesLike(project, path.text);
      return { from: path.from, options: await remembered(["tables", project, path.text], find) };
    }
    const text = context.state.doc.toString().replaceAll("`", "");
    const named = [...text.matchAll(new RegExp(String.raw`${BEFORE_TABLE}(\w+)\.(\w+)`, "gi"))];
    const columns = named
      .slice(0, MAX_TABLES)
      .map(([, space, name]) =>
        remembered(["columns", project, space!, name!], () => columnsOf(project, space!, name!)),
      );
    return {
      from: context.matchBefore(/\w*/)!.from,
      options: (await Promise.all(columns)).flat(),
      validFor: /^\w*$/,
    };
  };
}
