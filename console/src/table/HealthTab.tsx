import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";

import { call, get } from "../api/http.ts";
import { cache, useChange, useGet } from "../api/queries.ts";
import { ownPath, type Place } from "../catalog/place.ts";
import { Action } from "../parts/Action.tsx";
import { BarChart } from "../parts/Chart.tsx";
import { Facts, State } from "../parts/Facts.tsx";
import { count, size, time } from "../parts/format.ts";
import { Grid } from "../parts/Grid.tsx";
import { Loaded, Problem } from "../parts/Loaded.tsx";
import { Section } from "../parts/Page.tsx";
import { UpkeepPolicy } from "./UpkeepPolicy.tsx";

type Figures = Record<string, number | undefined>;

interface Health {
  figures: Figures;
  "file-sizes": { "from-bytes": number; files: number }[];
  advice: { task: string; reason: string }[];
}

interface Run {
  id: number;
  task: string;
  state: string;
  "dry-run": boolean;
  "started-by": string;
  started: string;
  figures: Figures;
  error?: string;
}

/** It reads every manifest, so it is asked for only now and then. */
export function useHealth(place: Place) {
  const url = `${ownPath(place)}/health`;
  return useQuery({
    queryKey: [url],
    queryFn: ({ signal }) => get<Health>(url, signal),
    staleTime: 60_000,
    refetchOnWindowFocus: false,
    retryOnMount: false,
  });
}

export function FileSizes({ health }: { health: Health }) {
  const short = (bytes: number) => size(bytes).replace(/ (.)iB/, "$1");
  const bars = health["file-sizes"].map((bin, index, all): [string, number] => {
    const next = all[index + 1];
    return [next ? `<${short(next["from-bytes"])}` : `≥${short(bin["from-bytes"])}`, bin.files];
  });
  return health.figures["data-files"] ? <BarChart title="Files by size" bars={bars} /> : null;
}

function outcomeOf({ task, figures, error, "dry-run": dry }: Run): string {
  const of = (name: string) => count(figures[name] ?? 0);
  if (error !== undefined || dry) return error ?? "A dry run";
  if (task === "compact") return `${of("rewritten-files")} files rewritten as ${of("new-files")}`;
  const deleted = `${of("deleted-files")} files deleted`;
  return task === "expire" ? `${of("expired-snapshots")} snapshots expired, ${deleted}` : deleted;
}

const isRunning = (run: Run) => run.state === "running";

function Runs({ url }: { url: string }) {
  const runs = useGet<{ runs: Run[] }>(url, (reply) => (reply?.runs.some(isRunning) ? 500 : 5000));
  const stop = useChange((id: number) => call("DELETE", `${url}/${id}`));
  const isBusy = runs.data?.runs.some(isRunning);
  // The table is another once a run has ended.
  useEffect(() => (isBusy ? () => void cache.invalidateQueries() : undefined), [isBusy]);
  return (
    <Loaded query={runs}>
      {(reply) => (
        <>
          <Problem error={stop.error} />
          <Grid
            label="Runs"
            rows={reply.runs}
            empty="None has run yet."
            columns={[
              { title: "Started", kind: "time", cell: (run) => time(run.started) },
              { title: "Task", cell: (run) => run.task },
              { title: "By", cell: (run) => run["started-by"] },
              { title: "State", cell: (run) => <State of={run.state} /> },
              { title: "Outcome", cell: outcomeOf },
              {
                title: "Actions",
                kind: "actions",
                cell: (run) =>
                  isRunning(run) && <button onClick={() => stop.mutate(run.id)}>Stop</button>,
              },
            ]}
          />
        </>
      )}
    </Loaded>
  );
}

export function HealthTab({ place }: { place: Place }) {
  const health = useHealth(place);
  const runs = `${ownPath(place)}/upkeep/runs`;
  const start = (task: string) => call("POST", runs, { task });
  const compact = useChange(() => start("compact"));
  const tasks = (
    <>
      <button className="primary" onClick={() => compact.isPending || compact.mutate()}>
        Compact
      </button>
      <Action verb="Expire" on="old snapshots" run={() => start("expire")}>
        <p>Snapshots past their retention go for good, with the files that only they use.</p>
      </Action>
      <Action verb="Clean" on="unused files" run={() => start("clean")}>
        <p>Old files in the table's folders that nothing refers to are deleted for good.</p>
      </Action>
    </>
  );
  return (
    <>
      <Loaded query={health}>
        {({ figures, advice }) => (
          <>
            <Facts
              large
              of={{
                "Data files": count(figures["data-files"]),
                "Small files": count(figures["small-files"]),
                "Delete files": count(figures["delete-files"]),
                Manifests: count(figures.manifests),
                "Snapshots due": count(figures["expired-snapshots"]),
                Metadata: size(figures["metadata-bytes"]),
              }}
            />
            <Section title="What would help" actions={tasks}>
              <Problem error={compact.error} />
              {advice.length === 0 && (
                <p className="notice good">
                  Nothing is due.
                  {Number(figures["small-files"]) > 1 &&
                    " Compact merges any small files of one partition all the same."}
                </p>
              )}
              {advice.map(({ task, reason }) => (
                <p key={task} className="notice">
                  <strong>{task}</strong>: {reason}.
                </p>
              ))}
            </Section>
          </>
        )}
      </Loaded>
      <Section title="Policy">
        <UpkeepPolicy owner={ownPath(place)} />
      </Section>
      <Section title="Runs">
        <Runs url={runs} />
      </Section>
    </>
  );
}
