import { Permissions } from "../access/Permissions.tsx";
import { withQuery } from "../api/http.ts";
import type { Outline } from "../api/iceberg.ts";
import { useGet } from "../api/queries.ts";
import { Drop } from "../catalog/Drop.tsx";
import { crumbsAbove, ownPath, type Place, usePlace } from "../catalog/place.ts";
import { count } from "../parts/format.ts";
import { Loaded } from "../parts/Loaded.tsx";
import { Page, Tabs } from "../parts/Page.tsx";
import { QueryLink } from "../sql/QueryLink.tsx";
import { ISO_TIMES, type RowPage } from "../sql/rows.ts";
import { RowsGrid } from "../sql/RowsGrid.tsx";
import { ConnectTab } from "./ConnectTab.tsx";
import { HealthTab } from "./HealthTab.tsx";
import { HistoryTab } from "./HistoryTab.tsx";
import { OverviewTab } from "./OverviewTab.tsx";
import { SchemaTab } from "./SchemaTab.tsx";

function Preview({ place }: { place: Place }) {
  const url = withQuery(`${ownPath(place)}/rows`, { maxResults: 100, ...ISO_TIMES });
  return (
    <Loaded query={useGet<RowPage>(url)}>
      {(page) => (
        <>
          <p className="quiet">
            {page.rows?.length ?? 0} of {count(page.totalRows)} rows, in the order of the files
          </p>
          <RowsGrid page={page} />
        </>
      )}
    </Loaded>
  );
}

export function TablePage() {
  const place = usePlace("table");
  const table = useGet<Outline>(`${ownPath(place)}/outline`);
  return (
    <Page
      key={ownPath(place)}
      title={place.entry!.name}
      above={crumbsAbove(place)}
      badge={<span className="badge">table</span>}
      actions={
        <>
          <QueryLink place={place} />
          <Drop place={place} />
        </>
      }
    >
      <Loaded query={table}>
        {(outline) => (
          <Tabs
            tabs={{
              Overview: <OverviewTab place={place} outline={outline} />,
              Schema: <SchemaTab outline={outline} />,
              Preview: <Preview place={place} />,
              History: <HistoryTab place={place} outline={outline} />,
              Health: <HealthTab place={place} />,
              Permissions: <Permissions stem={`${ownPath(place)}/`} />,
              Connect: <ConnectTab place={place} />,
            }}
          />
        )}
      </Loaded>
    </Page>
  );
}
