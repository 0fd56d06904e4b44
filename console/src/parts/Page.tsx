import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";

export interface Crumb {
  title: string;
  to: string;
}

interface PageProps {
  title: string;
  above?: Crumb[];
  badge?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, above = [], badge, actions, children }: PageProps) {
  return (
    <>
      <title>{`${title} · Tarn`}</title>
      {above.length > 0 && (
        <nav aria-label="Above this page" className="crumbs">
          {above.map((crumb) => (
            <Link key={crumb.to} to={crumb.to}>
              {crumb.title}
            </Link>
          ))}
        </nav>
      )}
      <div className="heading">
        <h1>{title}</h1>
        {badge}
        <div className="actions">{actions}</div>
      </div>
      {children}
    </>
  );
}

interface SectionProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, actions, children }: SectionProps) {
  return (
    <section>
      <div className="heading">
        <h2>{title}</h2>
        <div className="actions">{actions}</div>
      </div>
      {children}
    </section>
  );
}

/** Shows the tab that the address names, so that each has a link. */
export function Tabs({ tabs }: { tabs: Record<string, ReactNode> }) {
  const [parameters] = useSearchParams();
  const titles = Object.keys(tabs);
  const shown = titles.find((title) => title.toLowerCase() === parameters.get("tab")) ?? titles[0]!;
  const linkTo = (title: string) => {
    const next = new URLSearchParams(parameters);
    next.set("tab", title.toLowerCase());
    return `?${next}`;
  };
  return (
    <>
      <nav aria-label="Tabs" className="tabs">
        {titles.map((title) => (
          <Link key={title} to={linkTo(title)} aria-current={title === shown ? "page" : undefined}>
            {title}
          </Link>
        ))}
      </nav>
      <div key={shown}>{tabs[shown]}</div>
    </>
  );
}
