import { call, path } from "../api/http.ts";
import { useGet } from "../api/queries.ts";
import { Action, Input } from "../parts/Action.tsx";
import { Grid } from "../parts/Grid.tsx";
import { Loaded } from "../parts/Loaded.tsx";
import { memberOf } from "./Permissions.tsx";

const membershipPath = (group: string, member: string) =>
  path`/admin/v1/groups/${group}/members/${member}`;

export function Groups() {
  const remove = ({ group, member }: { group: string; member: string }) => (
    <Action
      verb="Remove"
      on={`${member} from ${group}`}
      tone="danger"
      run={() => call("DELETE", membershipPath(group, member))}
    />
  );
  return (
    <>
      <div className="heading">
        <p className="quiet">Groups belong to the server, and any project can grant them roles.</p>
        <div className="actions">
          <Action
            title="Add a member"
            verb="Add"
            on="a member"
            tone="primary"
            run={({ group, member }) =>
              call("PUT", membershipPath(group!.trim(), memberOf(member!)))
            }
          >
            <Input label="Group" name="group" example="analysts" />
            <Input label="Member" name="member" example="ann@example.com" />
          </Action>
        </div>
      </div>
      <Loaded query={useGet<{ groups: Record<string, string[]> }>("/admin/v1/groups")}>
        {({ groups }) => (
          <Grid
            label="Groups"
            rows={Object.entries(groups).flatMap(([group, members]) =>
              members.map((member) => ({ group, member })),
            )}
            keyOf={({ group, member }) => `${group} ${member}`}
            empty="There are no groups."
            columns={[
              { title: "Group", cell: ({ group }) => group },
              { title: "Member", cell: ({ member }) => member },
              { title: "Actions", kind: "actions", cell: remove },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
