import type { Outline, TableMetadata } from "../api/iceberg.ts";
import type { Place } from "../catalog/place.ts";
import { StepChart } from "../parts/Chart.tsx";
import { Facts } from "../parts/Facts.tsx";
import { brief, count, size, time } from "../parts/format.ts";
import { Pairs } from "../parts/Grid.tsx";
import { Section } from "../parts/Page.tsx";
import { FileSizes, useHealth } from "./HealthTab.tsx";
import { currentSchema, flatten } from "./schema.ts";

const GROWTH = [
  { title: "Records", total: "total-records", spell: brief },
  { title: "Size", total: "total-files-size", spell: size },
  { title: "Data files", total: "total-data-files", spell: brief },
];

function layoutOf(table: TableMetadata) {
  const paths = new Map(flatten(currentSchema(table).fields).map(({ id, path }) => [id, path]));
  const spell = (field: { "source-id": number; transform: string; direction?: string }) => {
    const source = paths.get(field["source-id"]) ?? "a dropped column";
    const key = field.transform === "identity" ? source : `${field.transform}(${source})`;
    return field.direction === "desc" ? `${key} descending` : key;
  };
  const spec = table["partition-specs"].find((s) => s["spec-id"] === table["default-spec-id"]);
  const order = table["sort-orders"].find((o) => o["order-id"] === table["default-sort-order-id"]);
  return {
    "Partitioned by": spec?.fields.map(spell).join(", "),
    "Sorted by": order?.fields.map(spell).join(", "),
  };
}

export function OverviewTab({ place, outline }: { place: Place; outline: Outline }) {
  const { metadata: table, sample } = outline;
  const health = useHealth(place).data;
  const totals = sample.at(-1)?.summary ?? {};
  const total = (name: string) => (sample.length > 0 ? totals[name] : 0);
  const hasDeletes = Number(totals["total-delete-files"]) > 0;
  return (
    <>
      {table.properties?.comment && <p>{table.properties.comment}</p>}
      <Facts
        large
        of={{
          [hasDeletes ? "Records, before deletes" : "Records"]: count(total("total-records")),
          Size: size(total("total-files-size")),
          "Data files": count(total("total-data-files")),
          Snapshots: count(outline["snapshot-count"]),
        }}
      />
      <div className="charts">
        {GROWTH.map(({ total, ...chart }) => {
          const points = sample
            .map((each): [number, number] => [each["timestamp-ms"], Number(each.summary?.[total])])
            .filter(([when, value]) => Number.isFinite(when) && Number.isFinite(value));
          return points.length > 1 && <StepChart key={total} {...chart} points={points} />;
        })}
        {health && <FileSizes health={health} />}
      </div>
      <Section title="Details">
        <Facts
          of={{
            Changed: time(table["last-updated-ms"]),
            ...layoutOf(table),
            Format: `Iceberg ${table["format-version"]}`,
            Location: <code>{table.location}</code>,
            "Metadata file": <code>{outline["metadata-location"]}</code>,
          }}
        />
      </Section>
      <Section title="Properties">
        <Pairs label="Properties" of={table.properties} />
      </Section>
    </>
  );
}
