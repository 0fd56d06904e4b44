import { useSearchParams } from "react-router";

import { withQuery } from "../api/http.ts";
import { usePages } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { State } from "../parts/Facts.tsx";
import { time } from "../parts/format.ts";
import { PagedGrid } from "../parts/Grid.tsx";
import { Page } from "../parts/Page.tsx";
import { useSession } from "../session/session.ts";

type Entry = Record<"time" | "principal" | "action" | "resource" | "outcome" | "detail", string> & {
  id: number;
};

const ENTRIES_PER_PAGE = 100;

export function AuditPage() {
  const project = useProject();
  const [parameters, setParameters] = useSearchParams();
  const isWhole = parameters.has("all");
  const url = withQuery("/admin/v1/audit", {
    project: isWhole ? undefined : project,
    "newest-first": true,
    limit: ENTRIES_PER_PAGE,
  });
  const pages = usePages(url, {
    items: (page: { entries: Entry[] }) => page.entries,
    parameter: "after",
    next: (page) => page.entries[ENTRIES_PER_PAGE - 1]?.id,
  });
  const choice = useSession().administrator && (
    <label className="inline">
      <input
        type="checkbox"
        checked={isWhole}
        onChange={() => setParameters(isWhole ? "" : "all")}
      />
      The whole server
    </label>
  );
  return (
    <Page title="Audit log" actions={choice}>
      <PagedGrid
        label="Entries"
        pages={pages}
        empty="Nothing has been changed or refused."
        columns={[
          { title: "Time", kind: "time", cell: (entry) => time(entry.time) },
          { title: "Who", cell: (entry) => entry.principal },
          { title: "Action", cell: (entry) => entry.action },
          { title: "Outcome", cell: (entry) => <State of={entry.outcome} /> },
          {
            title: "Resource",
            kind: "code",
            cell: ({ resource, detail }) =>
              detail ? (
                <details>
                  <summary>{resource || "Details"}</summary>
                  {detail}
                </details>
              ) : (
                resource
              ),
          },
        ]}
      />
    </Page>
  );
}
