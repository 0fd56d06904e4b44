import { Link } from "react-router";

import { call, path, withQuery } from "../api/http.ts";
import { googlePaging, usePages } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { Action, Input } from "../parts/Action.tsx";
import { time } from "../parts/format.ts";
import { PagedGrid } from "../parts/Grid.tsx";
import { Page } from "../parts/Page.tsx";
import { bucketPath } from "./storage.ts";

interface Bucket {
  name: string;
  timeCreated: string;
}

export function BucketsPage() {
  const project = useProject();
  const url = withQuery("/storage/v1/b", { project });
  const create = (
    <Action
      title="New bucket"
      verb="Create"
      on="a bucket"
      run={({ name }) => call("POST", url, { name: name!.trim() })}
    >
      <Input label="Name" name="name" example="lake" />
    </Action>
  );
  const remove = ({ name }: Bucket) => (
    <Action verb="Delete" on={name} tone="danger" run={() => call("DELETE", bucketPath(name))}>
      <p>Only an empty bucket can be deleted.</p>
    </Action>
  );
  return (
    <Page title="Buckets" actions={create}>
      <PagedGrid
        label="Buckets"
        pages={usePages(url, googlePaging<Bucket>("items"))}
        keyOf={(bucket) => bucket.name}
        empty="The project has no bucket."
        columns={[
          {
            title: "Name",
            cell: ({ name }) => <Link to={path`/p/${project}/buckets/${name}`}>{name}</Link>,
          },
          { title: "Made", kind: "time", cell: (bucket) => time(bucket.timeCreated) },
          { title: "Actions", kind: "actions", cell: remove },
        ]}
      />
    </Page>
  );
}
