import type { Field, Schema, TableMetadata, Type } from "../api/iceberg.ts";

/** A field at any depth. A nested type is named by its kind, and its parts follow it. */
export interface FlatField {
  id: number;
  name: string;
  path: string;
  type: string;
  required: boolean;
  doc?: string;
}

function partsOf(type: Type): Field[] {
  if (typeof type === "string") return [];
  if (type.type === "struct") return type.fields;
  if (type.type === "list") {
    const required = type["element-required"];
    return [{ id: type["element-id"], name: "element", type: type.element, required }];
  }
  return [
    { id: type["key-id"], name: "key", type: type.key, required: true },
    { id: type["value-id"], name: "value", type: type.value, required: type["value-required"] },
  ];
}

export function flatten(fields: Field[], above = ""): FlatField[] {
  return fields.flatMap(({ type, ...field }) => [
    { ...field, path: above + field.name, type: typeof type === "string" ? type : type.type },
    ...flatten(partsOf(type), `${above}${field.name}.`),
  ]);
}

export const currentSchema = (table: TableMetadata) =>
  table.schemas.find((schema) => schema["schema-id"] === table["current-schema-id"])!;

/** In words. Fields are followed by their ids, as Iceberg does. */
export function changesBetween(before: Schema, after: Schema): string[] {
  const old = new Map(flatten(before.fields).map((field) => [field.id, field]));
  const now = new Map(flatten(after.fields).map((field) => [field.id, field]));
  const changes = [];
  for (const { id, name, path, type, required, doc } of now.values()) {
    const was = old.get(id);
    if (!was) {
      changes.push(`Added ${path} (${type})`);
      continue;
    }
    if (was.name !== name) changes.push(`Renamed ${was.path} to ${path}`);
    if (was.type !== type) changes.push(`Changed ${path} from ${was.type} to ${type}`);
    if (was.required !== required)
      changes.push(`Made ${path} ${required ? "required" : "optional"}`);
    if (was.doc !== doc) changes.push(`Changed the comment of ${path}`);
  }
  for (const { id, path } of old.values()) if (!now.has(id)) changes.push(`Dropped ${path}`);
  const keptOf = (ids: Iterable<number>) => [...ids].filter((id) => old.has(id) && now.has(id));
  if (keptOf(old.keys()).join() !== keptOf(now.keys()).join()) changes.push("Moved columns");
  return changes;
}
