import { partsOf, type Place, prefixOf } from "../catalog/place.ts";
import { Code } from "../parts/Code.tsx";
import { Section } from "../parts/Page.tsx";
import { sqlName } from "../sql/names.ts";

const quoted = (name: string, mark: string) => mark + name.replaceAll(mark, mark + mark) + mark;

const shellWord = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

function snippetsFor(place: Place): Record<string, string> {
  const uri = `${location.origin}/iceberg`;
  const warehouse = prefixOf(place);
  const parts = partsOf(place);
  // Flink and Trino take a nested namespace as one name.
  const flat = [place.namespace.join("."), place.entry!.name];
  const select = (names: string[], mark: string) =>
    `SELECT * FROM lake.${names.map((name) => quoted(name, mark)).join(".")};`;
  const inGoogleSql = sqlName(place);
  return {
    PyIceberg: `from pyiceberg.catalog import load_catalog

lake = load_catalog("lake", uri="${uri}", warehouse="${warehouse}", token=TOKEN)
table = lake.load_table((${parts.map((part) => JSON.stringify(part)).join(", ")}))`,
    Spark: `spark.sql.extensions              org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions
spark.sql.catalog.lake            org.apache.iceberg.spark.SparkCatalog
spark.sql.catalog.lake.type       rest
spark.sql.catalog.lake.uri        ${uri}
spark.sql.catalog.lake.warehouse  ${warehouse}
spark.sql.catalog.lake.token      TOKEN

# ${select(parts, "`")}`,
    Flink: `CREATE CATALOG lake WITH (
  'type' = 'iceberg',
  'catalog-type' = 'rest',
  'uri' = '${uri}',
  'warehouse' = '${warehouse}',
  'token' = 'TOKEN'
);
${place.namespace.length === 1 ? select(flat, "`") : "-- Flink reaches a nested namespace through 'base-namespace'."}`,
    Trino: `connector.name=iceberg
iceberg.catalog.type=rest
iceberg.rest-catalog.uri=${uri}
iceberg.rest-catalog.warehouse=${warehouse}
iceberg.rest-catalog.security=OAUTH2
iceberg.rest-catalog.oauth2.token=TOKEN

# ${select(flat, '"')}`,
    ...(inGoogleSql && {
      bq: `eval "$(tarn env)"
bq query --project_id=${place.project} ${shellWord(`SELECT * FROM ${inGoogleSql} LIMIT 10`)}`,
    }),
  };
}

export function ConnectTab({ place }: { place: Place }) {
  return (
    <>
      <p>
        For <code>TOKEN</code>, use what <code>tarn token</code> prints. A long job should have a
        service account's client secret as its <code>credential</code> instead.
      </p>
      {Object.entries(snippetsFor(place)).map(([engine, text]) => (
        <Section key={engine} title={engine}>
          <Code label={`the settings for ${engine}`} text={text} />
        </Section>
      ))}
    </>
  );
}
