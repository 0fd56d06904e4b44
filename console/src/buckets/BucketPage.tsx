import { useMutation } from "@tanstack/react-query";
import { Link, useParams, useSearchParams } from "react-router";

import { Permissions } from "../access/Permissions.tsx";
import { call, path, send, withQuery } from "../api/http.ts";
import { usePages } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { Action } from "../parts/Action.tsx";
import { download, MAX_DOWNLOAD_BYTES } from "../parts/download.ts";
import { size, time } from "../parts/format.ts";
import { PagedGrid } from "../parts/Grid.tsx";
import { Problem } from "../parts/Loaded.tsx";
import { Page, Tabs } from "../parts/Page.tsx";
import { bucketPath, type Listing, objectsPath, type StoredObject } from "./storage.ts";

/** A folder has only a name. */
type Row = Partial<StoredObject> & { name: string };

function Objects({ bucket, prefix }: { bucket: string; prefix: string }) {
  const url = objectsPath(bucket);
  const pages = usePages(withQuery(url, { prefix, delimiter: "/", maxResults: 200 }), {
    items: ({ prefixes = [], items = [] }: Listing): Row[] => [
      ...prefixes.map((name) => ({ name })),
      ...items,
    ],
    parameter: "pageToken",
    next: (page) => page.nextPageToken,
  });
  const shortName = (row: Row) => row.name.slice(prefix.length) || row.name;
  const save = useMutation({
    mutationFn: async (row: Row) => {
      if (Number(row.size) > MAX_DOWNLOAD_BYTES) {
        throw new Error(`It is over ${size(MAX_DOWNLOAD_BYTES)}. Use gcloud storage cp.`);
      }
      download(shortName(row), [await (await send(url + path`/${row.name}?alt=media`)).blob()]);
    },
  });
  const actions = (row: Row) =>
    row.generation && (
      <>
        <button onClick={() => save.mutate(row)}>
          Download<span className="unseen"> {shortName(row)}</span>
        </button>
        <Action
          verb="Delete"
          on={shortName(row)}
          tone="danger"
          run={() => call("DELETE", url + path`/${row.name}?ifGenerationMatch=${row.generation!}`)}
        >
          <p>This cannot be undone, and breaks any table that uses the file.</p>
        </Action>
      </>
    );
  return (
    <>
      <Problem error={save.error} />
      <PagedGrid
        label="Objects"
        pages={pages}
        keyOf={(row) => `${row.name} ${row.generation}`}
        empty="There is nothing here."
        columns={[
          {
            title: "Name",
            cell: (row) =>
              row.generation ? (
                shortName(row)
              ) : (
                <Link to={withQuery("", { prefix: row.name })}>{shortName(row)}</Link>
              ),
          },
          { title: "Size", kind: "number", cell: (row) => row.size && size(row.size) },
          { title: "Changed", kind: "time", cell: (row) => row.updated && time(row.updated) },
          { title: "Actions", kind: "actions", cell: actions },
        ]}
      />
    </>
  );
}

export function BucketPage() {
  const buckets = path`/p/${useProject()}/buckets`;
  const bucket = useParams().bucket!;
  const prefix = useSearchParams()[0].get("prefix") ?? "";
  const folders = prefix.match(/[^/]*\//g) ?? [];
  const trail = [bucket, ...folders].map((title, depth) => ({
    title: title.replace(/(.)\/$/, "$1"),
    to: withQuery(buckets + path`/${bucket}`, { prefix: folders.slice(0, depth).join("") }),
  }));
  const upload = (_: unknown, form: FormData) => {
    const file = form.get("file") as File;
    const options = { uploadType: "media", name: prefix + file.name, ifGenerationMatch: 0 };
    return send(withQuery(`/upload${objectsPath(bucket)}`, options), {
      method: "POST",
      body: file,
    });
  };
  return (
    <Page
      title={trail.at(-1)!.title}
      above={[{ title: "Buckets", to: buckets }, ...trail.slice(0, -1)]}
      actions={
        <Action verb="Upload" on="a file" run={upload}>
          <label>
            File, which replaces none
            <input type="file" name="file" required />
          </label>
        </Action>
      }
    >
      <Tabs
        tabs={{
          Objects: <Objects bucket={bucket} prefix={prefix} />,
          Permissions: <Permissions bucket={bucketPath(bucket)} />,
        }}
      />
    </Page>
  );
}
