import { partsOf, type Place } from "../catalog/place.ts";

export const RESERVED = `all and any array as asc assert_rows_modified at between by case cast
collate contains create cross cube current default define desc distinct else end enum escape except
exclude exists extract false fetch following for from full group grouping groups hash having if
ignore in inner intersect interval into is join lateral left like limit lookup merge natural new no
not null nulls of on or order outer over partition preceding proto qualify range recursive respect
right rollup rows select set some struct tablesample then to treat true unbounded union unnest using
when where window with within`.split(/\s/);

export function identifier(name: string): string {
  if (/^[a-z_]\w*$/i.test(name) && !RESERVED.includes(name.toLowerCase())) return name;
  return `\`${name.replace(/[\\`]/g, "\\$&")}\``;
}

/** A table's name in GoogleSQL, which has none for a nested namespace or a name with a dot. */
export function sqlName(place: Place): string | undefined {
  const { project, catalog, namespace } = place;
  if (namespace.length !== 1 || partsOf(place).some((part) => part.includes("."))) return;
  const parts = catalog === project ? partsOf(place) : [project, catalog, ...partsOf(place)];
  return parts.map(identifier).join(".");
}
