import { Link, useNavigate } from "react-router";

import { call, path, withQuery } from "../api/http.ts";
import { googlePaging, usePages } from "../api/queries.ts";
import { Action, Input } from "../parts/Action.tsx";
import { State } from "../parts/Facts.tsx";
import { PagedGrid } from "../parts/Grid.tsx";

export interface Account {
  email: string;
  displayName: string;
  disabled: boolean;
}

export const accountsPath = (project: string) => path`/v1/projects/${project}/serviceAccounts`;

export function Accounts({ project }: { project: string }) {
  const navigate = useNavigate();
  const url = accountsPath(project);
  const linkTo = ({ email }: Account) => path`/p/${project}/access/${email}`;
  return (
    <>
      <div className="heading">
        <p className="quiet">Engines and jobs sign in as service accounts.</p>
        <div className="actions">
          <Action
            title="New account"
            verb="Create"
            on="a service account"
            tone="primary"
            run={({ name, displayName }) =>
              call<Account>("POST", url, {
                accountId: name!.trim(),
                serviceAccount: { displayName },
              })
            }
            then={(account) => navigate(linkTo(account))}
          >
            <Input label="Name" name="name" example="nightly-load" />
            <Input label="Description" name="displayName" optional />
          </Action>
        </div>
      </div>
      <PagedGrid
        label="Accounts"
        pages={usePages(withQuery(url, { pageSize: 200 }), googlePaging<Account>("accounts"))}
        empty="The project has no service account."
        columns={[
          {
            title: "Address",
            cell: (account) => <Link to={linkTo(account)}>{account.email}</Link>,
          },
          { title: "Description", cell: (account) => account.displayName },
          {
            title: "State",
            cell: ({ disabled }) => <State of={disabled ? "disabled" : "enabled"} />,
          },
        ]}
      />
    </>
  );
}
