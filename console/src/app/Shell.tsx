import { useEffect, useRef } from "react";
import { Link, NavLink, Outlet, useLocation, useNavigate } from "react-router";

import { path } from "../api/http.ts";
import { SearchBox } from "../catalog/SearchBox.tsx";
import icon from "../icon.svg";
import { useSession } from "../session/session.ts";
import { token } from "../session/token.ts";
import { useSignal } from "../signal.ts";
import { Boundary } from "./Boundary.tsx";
import { useProject, useProjects } from "./project.ts";
import { theme } from "./theme.ts";

const SECTIONS = {
  catalog: "Catalog",
  sql: "SQL",
  jobs: "Jobs",
  clusters: "Clusters",
  buckets: "Buckets",
  dropped: "Dropped",
  access: "Access",
  audit: "Audit log",
};

function ProjectChoice() {
  const project = useProject();
  const navigate = useNavigate();
  return (
    <label>
      Project
      <select
        value={project}
        onChange={(event) => void navigate(path`/p/${event.target.value}/catalog`)}
      >
        {useProjects().map((id) => (
          <option key={id}>{id}</option>
        ))}
      </select>
    </label>
  );
}

function Footer() {
  const session = useSession();
  const bearer = useSignal(token);
  return (
    <div className="foot">
      <label>
        Theme
        <select
          value={useSignal(theme) ?? ""}
          onChange={(event) => theme.set(event.target.value || null)}
        >
          <option value="">System</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
      </label>
      <span className="who">{session.principal}</span>
      {bearer && <button onClick={() => token.set(null)}>Sign out</button>}
      <span className="quiet">Tarn {session.version}</span>
    </div>
  );
}

export function Shell() {
  const project = useProject();
  const main = useRef<HTMLElement>(null);
  const { key, pathname } = useLocation();
  // A link that led here may be gone, and the keyboard's place with it.
  useEffect(() => {
    if (key !== "default" && document.activeElement === document.body) main.current?.focus();
  }, [key]);
  return (
    <div className="shell">
      <header>
        <button className="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <Link className="brand" to="/">
          <img src={icon} alt="" width="28" height="28" /> Tarn
        </Link>
        <ProjectChoice />
        <SearchBox />
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([section, title]) => (
            <NavLink key={section} to={path`/p/${project}/${section}`}>
              {title}
            </NavLink>
          ))}
        </nav>
        <Footer />
      </header>
      <main ref={main} tabIndex={-1}>
        <Boundary key={pathname}>
          <Outlet />
        </Boundary>
      </main>
    </div>
  );
}
