export const ISO_TIMES = { "formatOptions.timestampOutputFormat": "ISO8601_STRING" };

export interface ResultField {
  name: string;
  type: string;
  mode?: string;
  fields?: ResultField[];
}

export interface Cell {
  v: string | null | Cell[] | { f: Cell[] };
}

/** BigQuery's form, in which every value is text and so exact. */
export interface RowPage {
  schema?: { fields: ResultField[] };
  rows?: { f: Cell[] }[];
  totalRows?: string;
  pageToken?: string;
}

export const isNumeric = ({ type }: ResultField) => /^(INTEGER|FLOAT|(BIG)?NUMERIC)$/.test(type);

function nestedText(field: ResultField, { v }: Cell): string {
  if (Array.isArray(v)) return `[${v.map((item) => nestedText(field, item)).join(", ")}]`;
  if (v === null || typeof v === "string") {
    const isBare = field.type === "BOOLEAN" || (isNumeric(field) && Number.isFinite(Number(v)));
    return isBare ? String(v) : JSON.stringify(v);
  }
  const members = (field.fields ?? []).map(
    (member, index) => `${JSON.stringify(member.name)}: ${nestedText(member, v.f[index]!)}`,
  );
  return `{${members.join(", ")}}`;
}

/** Arrays and records become JSON. */
export function textOf(field: ResultField, cell: Cell): string | null {
  if (cell.v === null || typeof cell.v !== "string") return cell.v && nestedText(field, cell);
  return field.type === "TIMESTAMP" ? cell.v.replace(/\.0+Z$/, "Z") : cell.v;
}
