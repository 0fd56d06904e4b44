import { useState } from "react";
import { useNavigate, useParams } from "react-router";

import { call, path } from "../api/http.ts";
import { useChange, useGet } from "../api/queries.ts";
import { useProject } from "../app/project.ts";
import { Action } from "../parts/Action.tsx";
import { Code } from "../parts/Code.tsx";
import { download } from "../parts/download.ts";
import { State } from "../parts/Facts.tsx";
import { time } from "../parts/format.ts";
import { Grid } from "../parts/Grid.tsx";
import { Loaded, Problem } from "../parts/Loaded.tsx";
import { Page, Section } from "../parts/Page.tsx";
import { type Account, accountsPath } from "./Accounts.tsx";

interface Key {
  name: string;
  keyAlgorithm: string;
  validAfterTime: string;
  disabled: boolean;
}

const idOf = (key: Key) => key.name.split("/").at(-1)!;

interface SwitchesProps {
  url: string;
  name: string;
  disabled: boolean;
  onDelete?: () => unknown;
}

/** For an account or a key. */
function Switches({ url, name, disabled, onDelete }: SwitchesProps) {
  const verb = disabled ? "Enable" : "Disable";
  return (
    <>
      <Action verb={verb} on={name} run={() => call("POST", `${url}:${verb.toLowerCase()}`, {})}>
        <p>It holds from the next request, also for tokens that have come from it.</p>
      </Action>
      <Action verb="Delete" on={name} tone="danger" run={() => call("DELETE", url)} then={onDelete}>
        <p>Whatever signs in with it stops working. This cannot be undone.</p>
      </Action>
    </>
  );
}

function Keys({ project, email }: { project: string; email: string }) {
  const url = accountsPath(project) + path`/${email}/keys`;
  const [secret, setSecret] = useState<string>();
  const newSecret = useChange(async () => {
    const secrets = path`/admin/v1/projects/${project}/accounts/${email}/secrets`;
    const made = await call<Record<string, string>>("POST", secrets, {});
    setSecret(`${made["client-id"]}:${made["client-secret"]}`);
  });
  const newKey = useChange(async () => {
    const made = await call<Key & { privateKeyData: string }>("POST", url, {});
    download(`${idOf(made)}.json`, [atob(made.privateKeyData)]);
  });
  const actions = (
    <>
      <button onClick={() => newSecret.mutate()}>New client secret</button>
      <button onClick={() => newKey.mutate()}>New key file</button>
    </>
  );
  return (
    <Section title="Keys" actions={actions}>
      <Problem error={newSecret.error ?? newKey.error} />
      {secret && (
        <div className="notice" role="status">
          <p>
            Give this to an Iceberg client as its <code>credential</code>. It is shown only now.
          </p>
          <Code label="the secret" text={secret} />
        </div>
      )}
      <Loaded query={useGet<{ keys: Key[] }>(url)}>
        {({ keys }) => (
          <Grid
            label="Keys and secrets"
            rows={keys}
            keyOf={idOf}
            empty="It has none. Iceberg's clients take a secret, and Google's a key file."
            columns={[
              { title: "Id", kind: "code", cell: idOf },
              {
                title: "Kind",
                cell: (key) => (key.keyAlgorithm.includes("RSA") ? "key file" : "client secret"),
              },
              { title: "Made", kind: "time", cell: (key) => time(key.validAfterTime) },
              {
                title: "State",
                cell: (key) => <State of={key.disabled ? "disabled" : "enabled"} />,
              },
              {
                title: "Actions",
                kind: "actions",
                cell: (key) => (
                  <Switches
                    url={url + path`/${idOf(key)}`}
                    name={`key ${idOf(key)}`}
                    disabled={key.disabled}
                  />
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

export function AccountPage() {
  const project = useProject();
  const email = useParams().email!;
  const navigate = useNavigate();
  const url = accountsPath(project) + path`/${email}`;
  const account = useGet<Account>(url);
  const list = path`/p/${project}/access?tab=accounts`;
  const disabled = account.data?.disabled;
  return (
    <Page
      title={email}
      above={[{ title: "Service accounts", to: list }]}
      badge={disabled && <State of="disabled" />}
      actions={
        disabled !== undefined && (
          <Switches
            url={url}
            name="this account"
            disabled={disabled}
            onDelete={() => navigate(list)}
          />
        )
      }
    >
      <Loaded query={account}>{() => <Keys key={email} project={project} email={email} />}</Loaded>
    </Page>
  );
}
