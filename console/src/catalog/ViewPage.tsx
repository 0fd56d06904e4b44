import { Permissions } from "../access/Permissions.tsx";
import type { ViewMetadata } from "../api/iceberg.ts";
import { useGet } from "../api/queries.ts";
import { Code } from "../parts/Code.tsx";
import { time } from "../parts/format.ts";
import { Pairs } from "../parts/Grid.tsx";
import { Loaded } from "../parts/Loaded.tsx";
import { Page, Section, Tabs } from "../parts/Page.tsx";
import { QueryLink } from "../sql/QueryLink.tsx";
import { Columns } from "../table/SchemaTab.tsx";
import { Drop } from "./Drop.tsx";
import { crumbsAbove, ownPath, restPath, usePlace } from "./place.ts";

function Definition({ view }: { view: ViewMetadata }) {
  const version = view.versions.find((each) => each["version-id"] === view["current-version-id"])!;
  return (
    <>
      {version.representations.map(({ dialect, sql }) => (
        <Section key={dialect} title={`In the dialect ${dialect}`}>
          <Code label={`the ${dialect} text`} text={sql} />
        </Section>
      ))}
      <p className="quiet">
        Version {version["version-id"]}, of {time(version["timestamp-ms"])}
      </p>
      <Section title="Columns">
        <Columns
          schema={view.schemas.find((each) => each["schema-id"] === version["schema-id"])!}
        />
      </Section>
    </>
  );
}

export function ViewPage() {
  const place = usePlace("view");
  const view = useGet<{ metadata: ViewMetadata }>(restPath(place));
  return (
    <Page
      key={restPath(place)}
      title={place.entry!.name}
      above={crumbsAbove(place)}
      badge={<span className="badge">view</span>}
      actions={
        <>
          <QueryLink place={place} />
          <Drop place={place} />
        </>
      }
    >
      <Loaded query={view}>
        {({ metadata }) => (
          <Tabs
            tabs={{
              Definition: <Definition view={metadata} />,
              Properties: <Pairs label="Properties" of={metadata.properties} />,
              Permissions: <Permissions stem={`${ownPath(place)}/`} />,
            }}
          />
        )}
      </Loaded>
    </Page>
  );
}
