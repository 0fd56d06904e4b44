import { useState } from "react";

import { call } from "../api/http.ts";
import type { Outline, Snapshot } from "../api/iceberg.ts";
import { usePages } from "../api/queries.ts";
import { ownPath, type Place } from "../catalog/place.ts";
import { Action } from "../parts/Action.tsx";
import { count, time } from "../parts/format.ts";
import { Grid, PagedGrid } from "../parts/Grid.tsx";
import { Section } from "../parts/Page.tsx";

const REFS_AT_ONCE = 20;

function changeOf({ summary = {} }: Snapshot, noun: string): string {
  const [added, deleted] = [summary[`added-${noun}`], summary[`deleted-${noun}`]];
  return [added && `+${count(added)}`, deleted && `−${count(deleted)}`].filter(Boolean).join(" ");
}

export function HistoryTab({ place, outline }: { place: Place; outline: Outline }) {
  const table = outline.metadata;
  const [refsShown, setRefsShown] = useState(REFS_AT_ONCE);
  const refs = Object.entries(table.refs ?? {}).sort(([, a], [, b]) =>
    a.type.localeCompare(b.type),
  );
  const refsAt = Map.groupBy(refs, ([, ref]) => ref["snapshot-id"]);
  const times = new Map(
    table.snapshots?.map((each) => [each["snapshot-id"], each["timestamp-ms"]]),
  );
  const pages = usePages(`${ownPath(place)}/snapshots`, {
    items: (page: { snapshots: Snapshot[]; more: boolean }) => page.snapshots,
    parameter: "before",
    next: (page) => (page.more ? page.snapshots.at(-1)?.["snapshot-id"] : undefined),
  });
  const rollBack = ({ "snapshot-id": id, "timestamp-ms": when }: Snapshot) =>
    id !== table["current-snapshot-id"] && (
      <Action
        verb="Roll back"
        on={`to ${id}`}
        run={() => call("POST", `${ownPath(place)}/rollback`, `{"snapshot-id": ${id}}`)}
      >
        <p>
          The main branch gets the rows of this snapshot of {time(when)}, whichever branch it was
          made on. Later snapshots stay until they expire. Stop streaming writers first.
        </p>
      </Action>
    );
  return (
    <>
      {refs.length > 0 && (
        <Section title="Branches and tags">
          <Grid
            label="Branches and tags"
            rows={refs.slice(0, refsShown)}
            columns={[
              { title: "Name", cell: ([name]) => name },
              { title: "Kind", cell: ([, ref]) => ref.type },
              { title: "Snapshot", kind: "code", cell: ([, ref]) => ref["snapshot-id"] },
              {
                title: "Made",
                kind: "time",
                cell: ([, ref]) => time(times.get(ref["snapshot-id"])),
              },
            ]}
          />
          {refsShown < refs.length && (
            <button className="more" onClick={() => setRefsShown(refsShown + REFS_AT_ONCE)}>
              More branches and tags
            </button>
          )}
        </Section>
      )}
      <Section title={`Snapshots (${count(outline["snapshot-count"])})`}>
        <div className="timeline">
          <PagedGrid
            label="Snapshots"
            pages={pages}
            keyOf={(snapshot) => snapshot["snapshot-id"]}
            empty="Nothing has been written to this table."
            columns={[
              { title: "Made", kind: "time", cell: (snapshot) => time(snapshot["timestamp-ms"]) },
              {
                title: "Operation",
                cell: (snapshot) => (
                  <>
                    {snapshot.summary?.operation}{" "}
                    {refsAt.get(snapshot["snapshot-id"])?.map(([name]) => (
                      <span key={name} className="badge busy">
                        {name}
                      </span>
                    ))}
                  </>
                ),
              },
              { title: "Snapshot", kind: "code", cell: (snapshot) => snapshot["snapshot-id"] },
              { title: "Records", kind: "number", cell: (each) => changeOf(each, "records") },
              { title: "Files", kind: "number", cell: (each) => changeOf(each, "data-files") },
              { title: "Actions", kind: "actions", cell: rollBack },
            ]}
          />
        </div>
      </Section>
    </>
  );
}
