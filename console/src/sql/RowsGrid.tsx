import { Grid } from "../parts/Grid.tsx";
import { type Cell, isNumeric, type RowPage, textOf } from "./rows.ts";

const MAX_SHOWN_CHARACTERS = 2000;

function shown(text: string | null) {
  if (text === null) return <span className="null">NULL</span>;
  return text.length > MAX_SHOWN_CHARACTERS ? `${text.slice(0, MAX_SHOWN_CHARACTERS)}…` : text;
}

export function RowsGrid({ page }: { page: RowPage }) {
  return (
    <div className="rows">
      <Grid<{ f: Cell[] }>
        label="Rows"
        rows={page.rows ?? []}
        empty="There are no rows."
        columns={(page.schema?.fields ?? []).map((field, index) => ({
          title: field.name,
          kind: isNumeric(field) && field.mode !== "REPEATED" ? "number" : undefined,
          cell: (row) => shown(textOf(field, row.f[index]!)),
        }))}
      />
    </div>
  );
}
