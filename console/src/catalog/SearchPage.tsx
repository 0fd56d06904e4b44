import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link, useSearchParams } from "react-router";

import { get, withQuery } from "../api/http.ts";
import type { Matches } from "../api/iceberg.ts";
import { useCatalogs, useProject, useProjects } from "../app/project.ts";
import { Grid } from "../parts/Grid.tsx";
import { Loaded } from "../parts/Loaded.tsx";
import { Page } from "../parts/Page.tsx";
import { dotted, linkTo, ownPath, type Place, placeOf } from "./place.ts";

export function searchCatalog(
  project: string,
  catalog: string,
  text: string,
  signal?: AbortSignal,
) {
  const url = `${ownPath({ project, catalog, namespace: [] })}/search`;
  return get<Matches>(withQuery(url, { text }), signal);
}

function kindOf({ project, catalog, namespace, entry }: Place): string {
  if (namespace.length > 0) return entry?.kind ?? "namespace";
  return catalog === project ? "project" : "catalog";
}

export function SearchPage() {
  const project = useProject();
  const catalogs = useCatalogs();
  const text = useSearchParams()[0].get("text") ?? "";
  const tops = [
    ...useProjects().map((id) => ({ project: id, catalog: id, namespace: [] })),
    ...catalogs.slice(1).map((catalog) => ({ project, catalog, namespace: [] })),
  ].filter(({ catalog }) => catalog.toLowerCase().includes(text.toLowerCase()));
  const found = useQuery({
    queryKey: ["search", catalogs, text],
    placeholderData: keepPreviousData,
    queryFn: ({ signal }) =>
      Promise.all(
        catalogs.map(async (catalog) => {
          const { matches, more } = await searchCatalog(project, catalog, text, signal);
          return { places: matches.map((match) => placeOf(project, catalog, match)), more };
        }),
      ),
  });
  return (
    <Page title={text ? `Names with “${text}”` : "Names"}>
      <Loaded query={found}>
        {(results) => (
          <>
            <Grid<Place>
              label="Matches"
              rows={[...tops, ...results.flatMap(({ places }) => places)]}
              empty={`Nothing that you can see in ${project} has that in its name.`}
              columns={[
                {
                  title: "Name",
                  cell: (place) => <Link to={linkTo(place)}>{dotted(place) || place.catalog}</Link>,
                },
                { title: "Kind", cell: kindOf },
                { title: "Catalog", cell: (place) => place.catalog },
              ]}
            />
            {results.some(({ more }) => more) && (
              <p role="status">There are more. Type more of the name, or start with “namespace.”</p>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
