import { Link } from "react-router";

import { Permissions } from "../access/Permissions.tsx";
import { call, statusOf, withQuery } from "../api/http.ts";
import type { Properties } from "../api/iceberg.ts";
import { icebergPaging, useGet, usePages } from "../api/queries.ts";
import { Action, Input } from "../parts/Action.tsx";
import { Code } from "../parts/Code.tsx";
import { PagedGrid, Pairs } from "../parts/Grid.tsx";
import { Empty, Loaded } from "../parts/Loaded.tsx";
import { Page, Tabs } from "../parts/Page.tsx";
import { UpkeepPolicy } from "../table/UpkeepPolicy.tsx";
import { CatalogChoice } from "./CatalogChoice.tsx";
import { Drop } from "./Drop.tsx";
import { crumbsAbove, linkTo, ownPath, type Place, restPath, usePlace } from "./place.ts";

const PAGE = { pageSize: 200 };

const namespacesPath = (place: Place) => `${restPath({ ...place, namespace: [] })}/namespaces`;

function useChildren(place: Place) {
  return usePages(
    withQuery(namespacesPath(place), { parent: place.namespace.join("\x1f"), ...PAGE }),
    icebergPaging<string[]>("namespaces"),
  );
}

function useEntries(place: Place, kind: "table" | "view") {
  return usePages(
    withQuery(`${restPath(place)}/${kind}s`, PAGE),
    icebergPaging<{ name: string }>("identifiers"),
  );
}

function Namespaces({ place }: { place: Place }) {
  const welcome = (
    <>
      <strong>There is no namespace here that you can see</strong>
      <p>Create one, or get some sales to try:</p>
      <Code label="the command" text="tarn demo" />
    </>
  );
  return (
    <PagedGrid
      label="Namespaces"
      pages={useChildren(place)}
      empty={place.namespace.length === 0 ? welcome : null}
      columns={[
        {
          title: "Namespaces",
          cell: (namespace) => <Link to={linkTo({ ...place, namespace })}>{namespace.at(-1)}</Link>,
        },
      ]}
    />
  );
}

function Entries({ place, kind }: { place: Place; kind: "table" | "view" }) {
  const title = kind === "table" ? "Tables" : "Views";
  const cell = ({ name }: { name: string }) => (
    <Link to={linkTo({ ...place, entry: { kind, name } })}>{name}</Link>
  );
  const pages = useEntries(place, kind);
  return <PagedGrid label={title} pages={pages} empty={null} columns={[{ title, cell }]} />;
}

function Contents({ place }: { place: Place }) {
  const children = useChildren(place);
  const tables = useEntries(place, "table");
  const views = useEntries(place, "view");
  if ([children, tables, views].every((listing) => listing.data?.length === 0)) {
    return <Empty>This namespace is empty. Engines and SQL can create tables in it.</Empty>;
  }
  // Someone may have been given one view, and no right to list tables.
  const isPartial =
    statusOf(tables.error) === 403 && Boolean(children.data?.[0] ?? views.data?.[0]);
  return (
    <>
      {children.data && <Namespaces place={place} />}
      {!isPartial && <Entries place={place} kind="table" />}
      {views.data && <Entries place={place} kind="view" />}
    </>
  );
}

function NamespaceProperties({ place }: { place: Place }) {
  return (
    <Loaded query={useGet<{ properties?: Properties }>(restPath(place))}>
      {({ properties }) => <Pairs label="Properties" of={properties} />}
    </Loaded>
  );
}

export function CatalogPage() {
  const place = usePlace();
  const name = place.namespace.at(-1);
  const create = (
    <Action
      title="New namespace"
      verb="Create"
      on="a namespace"
      run={(values) =>
        call("POST", namespacesPath(place), {
          namespace: [...place.namespace, values.name!.trim()],
        })
      }
    >
      <Input label="Name" name="name" example="shop" />
    </Action>
  );
  if (name === undefined) {
    const actions = (
      <>
        <CatalogChoice />
        {create}
      </>
    );
    return (
      <Page title={place.catalog} badge={<span className="badge">catalog</span>} actions={actions}>
        <Namespaces place={place} />
      </Page>
    );
  }
  return (
    <Page
      key={ownPath(place)}
      title={name}
      above={crumbsAbove(place)}
      badge={<span className="badge">namespace</span>}
      actions={
        <>
          {create}
          <Drop place={place} />
        </>
      }
    >
      <Tabs
        tabs={{
          Contents: <Contents place={place} />,
          Properties: <NamespaceProperties place={place} />,
          Upkeep: <UpkeepPolicy owner={ownPath(place)} />,
          Permissions: <Permissions stem={`${ownPath(place)}/`} />,
        }}
      />
    </Page>
  );
}
