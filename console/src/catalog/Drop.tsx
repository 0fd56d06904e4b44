import { useNavigate } from "react-router";

import { call, withQuery } from "../api/http.ts";
import { Action } from "../parts/Action.tsx";
import { crumbsAbove, dotted, type Place, restPath } from "./place.ts";

export function Drop({ place }: { place: Place }) {
  const navigate = useNavigate();
  return (
    <Action
      verb="Drop"
      on={dotted(place)}
      tone="danger"
      run={({ purge }) => call("DELETE", withQuery(restPath(place), { purgeRequested: purge }))}
      then={() => navigate(crumbsAbove(place).at(-1)!.to)}
    >
      <p>
        {place.entry
          ? "Engines lose it at once. It can be restored for as long as this server keeps what is dropped."
          : "Only an empty namespace can be dropped. Its properties and permissions go with it."}
      </p>
      {place.entry?.kind === "table" && (
        <label className="inline">
          <input type="checkbox" name="purge" value="true" />
          Then delete its files too
        </label>
      )}
    </Action>
  );
}
