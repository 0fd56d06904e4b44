import { useQuery } from "@tanstack/react-query";

import { call, path, statusOf } from "../api/http.ts";
import { useGet } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { Action, Input } from "../parts/Action.tsx";
import { Grid } from "../parts/Grid.tsx";
import { Loaded } from "../parts/Loaded.tsx";
import type { Role } from "./Roles.tsx";

interface Policy {
  etag: string;
  bindings?: { role: string; members: string[] }[];
}

interface Grant {
  role: string;
  member: string;
}

/** A resource's policy: the stem of its getIamPolicy and setIamPolicy, or a bucket's own path. */
type Holder = { stem: string } | { bucket: string };

const MAX_ATTEMPTS = 5;

const read = (holder: Holder) =>
  "stem" in holder
    ? call<Policy>("POST", `${holder.stem}getIamPolicy`, {})
    : call<Policy>("GET", `${holder.bucket}/iam`);

const grantsOf = (policy: Policy): Grant[] =>
  (policy.bindings ?? []).flatMap(({ role, members }) =>
    members.map((member) => ({ role, member })),
  );

/** Starts again if someone else's change comes between the reading and the writing. */
async function setGrant(
  holder: Holder,
  grant: Grant,
  given: boolean,
  attempt = 1,
): Promise<unknown> {
  const current = await read(holder);
  const others = grantsOf(current).filter(
    ({ role, member }) => role !== grant.role || member !== grant.member,
  );
  const byRole = Map.groupBy(given ? [...others, grant] : others, ({ role }) => role);
  const bindings = [...byRole].map(([role, all]) => ({ role, members: all.map((g) => g.member) }));
  const policy = { etag: current.etag, bindings };
  const written =
    "stem" in holder
      ? call("POST", `${holder.stem}setIamPolicy`, { policy })
      : call("PUT", `${holder.bucket}/iam`, policy);
  return written.catch((error: unknown) => {
    if (attempt === MAX_ATTEMPTS || ![409, 412].includes(statusOf(error) ?? 0)) throw error;
    return setGrant(holder, grant, given, attempt + 1);
  });
}

/** From a bare address to a member, as policies and groups name them. */
export function memberOf(typed: string): string {
  const text = typed.trim();
  if (text.includes(":") || !text.includes("@")) return text;
  return `${/\.iam\.gserviceaccount\.com$/i.test(text) ? "serviceAccount" : "user"}:${text}`;
}

function RoleChoice() {
  const predefined = useGet<{ roles: Role[] }>("/v1/roles").data?.roles ?? [];
  const custom =
    useGet<{ roles: Role[] }>(path`/v1/projects/${useProject()}/roles`).data?.roles ?? [];
  return (
    <label>
      Role
      <select name="role" required>
        <option value="">Choose one</option>
        {[...predefined, ...custom].map(({ name }) => (
          <option key={name} value={name}>
            {name.replace(/^roles\//, "")}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Permissions(holder: Holder) {
  const policy = useQuery({ queryKey: ["policy", holder], queryFn: () => read(holder) });
  const revoke = (grant: Grant) => (
    <Action
      verb="Revoke"
      on={`${grant.role} from ${grant.member}`}
      tone="danger"
      run={() => setGrant(holder, grant, false)}
    >
      <p>It holds from their next request.</p>
    </Action>
  );
  return (
    <Loaded query={policy}>
      {(known) => (
        <>
          <div className="heading">
            <p className="quiet">A role reaches everything beneath where it is granted.</p>
            <div className="actions">
              <Action
                title="Grant a role"
                verb="Grant"
                on="a role"
                tone="primary"
                run={({ role, member }) =>
                  setGrant(holder, { role: role!, member: memberOf(member!) }, true)
                }
              >
                <Input label="Member" name="member" example="ann@example.com, or group:analysts" />
                <RoleChoice />
              </Action>
            </div>
          </div>
          <Grid
            label="Grants"
            rows={grantsOf(known)}
            keyOf={({ role, member }) => `${role} ${member}`}
            empty="No role is granted here."
            columns={[
              { title: "Member", cell: ({ member }) => member },
              { title: "Role", kind: "code", cell: ({ role }) => role },
              { title: "Actions", kind: "actions", cell: revoke },
            ]}
          />
        </>
      )}
    </Loaded>
  );
}
