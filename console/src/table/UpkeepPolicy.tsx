import { call } from "../api/http.ts";
import { useGet } from "../api/queries.ts";
import { Action } from "../parts/Action.tsx";
import { State } from "../parts/Facts.tsx";
import { Loaded } from "../parts/Loaded.tsx";

interface Policy {
  state: "on" | "off";
  source: string;
  settings: Record<string, number>;
}

/** `owner` is the path of a table or a namespace. */
export function UpkeepPolicy({ owner }: { owner: string }) {
  const url = `${owner}/upkeep/policy`;
  return (
    <Loaded query={useGet<Policy>(url)}>
      {({ state, source, settings }) => (
        <div className="heading">
          <p>
            Automatic upkeep is <State of={state} /> by{" "}
            {source === "default" ? "default" : `the ${source.replace("-", " ")}'s setting`}.{" "}
            {Object.entries(settings).map(([name, value]) => (
              <code key={name}>{`${name}=${value} `}</code>
            ))}
          </p>
          <div className="actions">
            <Action
              verb={state === "on" ? "Turn off" : "Turn on"}
              on="automatic upkeep"
              run={() => call("PUT", url, { state: state === "on" ? "off" : "on", settings })}
            >
              <p>
                While it is on, Tarn compacts, expires old snapshots and deletes unused files by
                itself. The settings that are in force now are kept, and later changes to those
                above no longer reach here.
              </p>
            </Action>
          </div>
        </div>
      )}
    </Loaded>
  );
}
