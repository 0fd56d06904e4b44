import { call, path } from "../api/http.ts";
import { useGet } from "../api/queries.ts";
import { Action, Input } from "../parts/Action.tsx";
import { plural } from "../parts/format.ts";
import { type Column, Grid } from "../parts/Grid.tsx";
import { Loaded } from "../parts/Loaded.tsx";
import { Section } from "../parts/Page.tsx";

export interface Role {
  name: string;
  title: string;
  includedPermissions?: string[];
}

const COLUMNS: Column<Role>[] = [
  { title: "Role", kind: "code", cell: (role) => role.name },
  { title: "Title", cell: (role) => role.title },
  {
    title: "Permissions",
    cell: ({ includedPermissions = [] }) => (
      <details>
        <summary>{plural(includedPermissions.length, "permission")}</summary>
        <code>{includedPermissions.join("\n")}</code>
      </details>
    ),
  },
];

export function Roles({ project }: { project: string }) {
  const url = path`/v1/projects/${project}/roles`;
  const create = (
    <Action
      title="New role"
      verb="Create"
      on="a role"
      run={({ name, title, permissions = "" }) =>
        call("POST", url, {
          roleId: name!.trim(),
          role: { title, includedPermissions: permissions.split(/[\s,]+/).filter(Boolean) },
        })
      }
    >
      <Input label="Name" name="name" example="loader" />
      <Input label="Title" name="title" optional />
      <label>
        Permissions, one on a line
        <textarea name="permissions" rows={5} required placeholder="bigquery.tables.get" />
      </label>
    </Action>
  );
  const remove = ({ name }: Role) => (
    <Action verb="Delete" on={name} tone="danger" run={() => call("DELETE", `/v1/${name}`)}>
      <p>Everyone who has it loses it. This cannot be undone.</p>
    </Action>
  );
  return (
    <>
      <Section title="The project's own" actions={create}>
        <Loaded query={useGet<{ roles: Role[] }>(`${url}?view=FULL`)}>
          {({ roles }) => (
            <Grid
              label="Custom roles"
              rows={roles}
              keyOf={(role) => role.name}
              empty="The project has no role of its own."
              columns={[...COLUMNS, { title: "Actions", kind: "actions", cell: remove }]}
            />
          )}
        </Loaded>
      </Section>
      <Section title="Predefined">
        <Loaded query={useGet<{ roles: Role[] }>("/v1/roles?view=FULL")}>
          {({ roles }) => <Grid label="Predefined roles" rows={roles} columns={COLUMNS} />}
        </Loaded>
      </Section>
    </>
  );
}
