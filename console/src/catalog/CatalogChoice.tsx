import { useSearchParams } from "react-router";

import { useCatalogs } from "../app/project.ts";
import { usePlace } from "./place.ts";

export function CatalogChoice() {
  const { catalog } = usePlace();
  const catalogs = [...new Set([...useCatalogs(), catalog])];
  const [, setParameters] = useSearchParams();
  if (catalogs.length < 2) return null;
  return (
    <label className="inline">
      Catalog
      <select value={catalog} onChange={(event) => setParameters({ catalog: event.target.value })}>
        {catalogs.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
