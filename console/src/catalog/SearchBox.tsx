import { useEffect, useRef } from "react";
import { useMatch, useNavigate, useSearchParams } from "react-router";

import { path, withQuery } from "../api/http.ts";
import { useProject } from "../app/project.ts";

const TYPING_MILLIS = 150;

export function SearchBox() {
  const project = useProject();
  const navigate = useNavigate();
  const isSearching = useMatch("/p/:project/search") !== null;
  const [parameters] = useSearchParams();
  const shown = isSearching ? (parameters.get("text") ?? "") : "";
  const box = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);

  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = shown;
  }, [shown]);

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent) => {
      const [target] = event.composedPath() as HTMLElement[];
      if (event.key !== "/" || target?.isContentEditable || target?.matches("input, textarea"))
        return;
      event.preventDefault();
      box.current?.select();
    };
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);

  const search = () => {
    clearTimeout(timer.current);
    const text = box.current?.value.trim();
    void navigate(withQuery(path`/p/${project}/search`, { text }), { replace: isSearching });
  };
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        search();
        document.querySelector("main")?.focus();
      }}
    >
      <input
        ref={box}
        type="search"
        aria-label="Search for names"
        aria-keyshortcuts="/"
        placeholder="Search names  /"
        maxLength={250}
        onChange={() => {
          clearTimeout(timer.current);
          timer.current = setTimeout(search, TYPING_MILLIS);
        }}
      />
    </form>
  );
}
