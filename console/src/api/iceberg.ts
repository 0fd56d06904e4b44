import type { Int64 } from "./http.ts";

export type Type =
  | string
  | { type: "struct"; fields: Field[] }
  | { type: "list"; "element-id": number; element: Type; "element-required": boolean }
  | {
      type: "map";
      "key-id": number;
      key: Type;
      "value-id": number;
      value: Type;
      "value-required": boolean;
    };

export interface Field {
  id: number;
  name: string;
  type: Type;
  required: boolean;
  doc?: string;
}

export interface Schema {
  "schema-id": number;
  fields: Field[];
}

export interface Snapshot {
  "snapshot-id": Int64;
  "timestamp-ms": number;
  summary?: Record<string, string | undefined>;
}

export type Properties = Record<string, string>;

export interface TableMetadata {
  "format-version": number;
  "table-uuid"?: string;
  location: string;
  "last-updated-ms": number;
  properties?: Properties;
  schemas: Schema[];
  "current-schema-id": number;
  "partition-specs": { "spec-id": number; fields: { "source-id": number; transform: string }[] }[];
  "default-spec-id": number;
  "sort-orders": {
    "order-id": number;
    fields: { "source-id": number; transform: string; direction: string }[];
  }[];
  "default-sort-order-id": number;
  snapshots?: Snapshot[];
  "current-snapshot-id"?: Int64;
  refs?: Record<string, { "snapshot-id": Int64; type: string }>;
}

/** A table without its long history. */
export interface Outline {
  "metadata-location": string;
  metadata: TableMetadata;
  "snapshot-count": number;
  "schemas-first-used-ms": Record<string, number | undefined>;
  sample: Snapshot[];
}

export interface ViewMetadata {
  location: string;
  properties?: Properties;
  schemas: Schema[];
  "current-version-id": number;
  versions: {
    "version-id": number;
    "schema-id": number;
    "timestamp-ms": number;
    representations: { dialect: string; sql: string }[];
  }[];
}

export interface Match {
  kind: "namespace" | "table" | "view";
  namespace: string[];
  name?: string;
}

export interface Matches {
  matches: Match[];
  more: boolean;
}
