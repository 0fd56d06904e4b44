import { Link } from "react-router";

import { path, withQuery } from "../api/http.ts";
import type { Place } from "../catalog/place.ts";
import { sqlName } from "./names.ts";

export function QueryLink({ place }: { place: Place }) {
  const name = sqlName(place);
  const text = `SELECT *\nFROM ${name}\nLIMIT 1000`;
  return (
    name && (
      <Link className="button primary" to={withQuery(path`/p/${place.project}/sql`, { text })}>
        Query
      </Link>
    )
  );
}
