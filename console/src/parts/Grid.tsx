import type { ReactNode } from "react";

import { Empty, Loaded, type Loading, Problem } from "./Loaded.tsx";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  kind?: "number" | "code" | "time" | "actions";
}

interface GridProps<Row> {
  label: string;
  columns: Column<Row>[];
  empty?: ReactNode;
  /** Rows need a key of their own if their cells hold state, such as an open dialog. */
  keyOf?: (row: Row) => string | number;
}

export function Grid<Row>({
  label,
  columns,
  rows,
  empty,
  keyOf,
}: GridProps<Row> & { rows: Row[] }) {
  if (rows.length === 0 && empty !== undefined) return empty && <Empty>{empty}</Empty>;
  return (
    <div className="grid" role="region" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind }, index) => (
              <th key={index} className={kind}>
                {kind === "actions" ? <span className="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, number) => (
            <tr key={keyOf?.(row) ?? number}>
              {columns.map(({ cell, kind }, index) => (
                <td key={index} className={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface Pages<Row> extends Loading<Row[]> {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  isFetchNextPageError: boolean;
  fetchNextPage: () => unknown;
}

export function PagedGrid<Row>({ pages, ...grid }: GridProps<Row> & { pages: Pages<Row> }) {
  return (
    <Loaded query={pages}>
      {(rows) => (
        <>
          <Grid {...grid} rows={rows} empty={pages.hasNextPage ? null : grid.empty} />
          {pages.isFetchNextPageError && <Problem error={pages.error} />}
          {pages.hasNextPage && (
            <button
              className="more"
              onClick={() => pages.isFetchingNextPage || pages.fetchNextPage()}
            >
              {pages.isFetchingNextPage ? "Loading…" : `More ${grid.label.toLowerCase()}`}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Pairs({ label, of }: { label: string; of: Record<string, string> | undefined }) {
  return (
    <Grid
      label={label}
      rows={Object.entries(of ?? {})}
      empty="There are none."
      columns={[
        { title: "Name", kind: "code", cell: ([name]) => name },
        { title: "Value", kind: "code", cell: ([, value]) => value },
      ]}
    />
  );
}
