import { useState } from "react";

import type { Outline, Schema } from "../api/iceberg.ts";
import { plural, time } from "../parts/format.ts";
import { Grid } from "../parts/Grid.tsx";
import { Section } from "../parts/Page.tsx";
import { changesBetween, currentSchema, flatten } from "./schema.ts";

const VERSIONS_AT_ONCE = 20;

export function Columns({ schema }: { schema: Schema }) {
  return (
    <Grid
      label="Columns"
      rows={flatten(schema.fields)}
      empty="There are no columns."
      columns={[
        { title: "Column", kind: "code", cell: (field) => field.path },
        { title: "Type", kind: "code", cell: (field) => field.type },
        { title: "Required", cell: (field) => (field.required ? "yes" : "") },
        { title: "Comment", cell: (field) => field.doc },
      ]}
    />
  );
}

export function SchemaTab({ outline }: { outline: Outline }) {
  const [shown, setShown] = useState(VERSIONS_AT_ONCE);
  const current = currentSchema(outline.metadata);
  const schemas = outline.metadata.schemas.toSorted((a, b) => b["schema-id"] - a["schema-id"]);
  const describe = (schema: Schema) => {
    const before = schemas[schemas.indexOf(schema) + 1];
    if (!before) return `Began with ${plural(schema.fields.length, "column")}`;
    return changesBetween(before, schema).join("\n") || "Changed defaults or identifier fields";
  };
  return (
    <>
      <Columns schema={current} />
      <Section title="How it changed">
        <Grid
          label="Versions of the schema"
          rows={schemas.slice(0, shown)}
          columns={[
            {
              title: "Version",
              cell: (schema) => (
                <>
                  {schema["schema-id"]}{" "}
                  {schema === current && <span className="badge good">current</span>}
                </>
              ),
            },
            { title: "Changes", cell: describe },
            {
              title: "Oldest snapshot",
              kind: "time",
              cell: (schema) => time(outline["schemas-first-used-ms"][schema["schema-id"]]),
            },
          ]}
        />
        {shown < schemas.length && (
          <button className="more" onClick={() => setShown(shown + VERSIONS_AT_ONCE)}>
            More versions
          </button>
        )}
      </Section>
    </>
  );
}
