import { useNavigate } from "react-router";

import { call } from "../api/http.ts";
import type { Match } from "../api/iceberg.ts";
import { usePages } from "../api/queries.ts";
import { Action, Input } from "../parts/Action.tsx";
import { time } from "../parts/format.ts";
import { PagedGrid } from "../parts/Grid.tsx";
import { Page } from "../parts/Page.tsx";
import { CatalogChoice } from "./CatalogChoice.tsx";
import { linkTo, ownPath, placeOf, usePlace } from "./place.ts";

interface Dropped extends Required<Match> {
  id: number;
  purge: boolean;
  "dropped-by": string;
  dropped: string;
  expires: string;
}

const nameOf = ({ namespace, name }: Dropped) => [...namespace, name].join(".");

export function DroppedPage() {
  const { project, catalog } = usePlace();
  const navigate = useNavigate();
  const all = `${ownPath({ project, catalog, namespace: [] })}/dropped`;
  const pages = usePages(all, {
    items: (page: { dropped: Dropped[]; next?: number }) => page.dropped,
    parameter: "from",
    next: (page) => page.next,
  });
  const actions = (row: Dropped) => (
    <>
      <Action
        verb="Restore"
        on={nameOf(row)}
        run={({ name }) =>
          call<Match>("POST", `${all}/${row.id}/restore`, { namespace: row.namespace, name })
        }
        then={(named) => navigate(linkTo(placeOf(project, catalog, { ...named, kind: row.kind })))}
      >
        <p>It comes back with its history, permissions and upkeep policy.</p>
        <Input label="Name" name="name" initial={row.name} />
      </Action>
      <Action
        verb="Forget"
        on={nameOf(row)}
        tone="danger"
        run={() => call("DELETE", `${all}/${row.id}`)}
      >
        <p>It can then never be restored. {row.purge && "Its files are deleted now."}</p>
      </Action>
    </>
  );
  return (
    <Page title="Dropped tables and views" actions={<CatalogChoice />}>
      <PagedGrid
        label="Dropped"
        pages={pages}
        keyOf={(row) => row.id}
        empty="Nothing is waiting to be restored."
        columns={[
          { title: "Name", cell: nameOf },
          { title: "Kind", cell: (row) => row.kind },
          { title: "Dropped by", cell: (row) => row["dropped-by"] },
          { title: "Dropped", kind: "time", cell: (row) => time(row.dropped) },
          { title: "Kept until", kind: "time", cell: (row) => time(row.expires) },
          { title: "Then its files", cell: (row) => (row.purge ? "are deleted" : "stay") },
          { title: "Actions", kind: "actions", cell: actions },
        ]}
      />
    </Page>
  );
}
