import { path } from "../api/http.ts";
import { useProject } from "../app/project.ts";
import { Page, Tabs } from "../parts/Page.tsx";
import { useSession } from "../session/session.ts";
import { Accounts } from "./Accounts.tsx";
import { Groups } from "./Groups.tsx";
import { Permissions } from "./Permissions.tsx";
import { Roles } from "./Roles.tsx";

export function AccessPage() {
  const project = useProject();
  const { administrator } = useSession();
  return (
    <Page title="Access">
      <Tabs
        tabs={{
          Permissions: <Permissions stem={path`/v1/projects/${project}:`} />,
          Accounts: <Accounts project={project} />,
          Roles: <Roles project={project} />,
          ...(administrator && { Groups: <Groups /> }),
        }}
      />
    </Page>
  );
}
