import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef } from "react";

import { completeNames } from "./completion.ts";
import { googleSql, looks } from "./language.ts";

interface EditorProps {
  project: string;
  text: string;
  /** Of that same text. It is marked if it ends in `at [LINE:COLUMN]`. */
  failure?: string;
  onChange: (text: string) => void;
  onRun: (text: string) => void;
}

function diagnosticsOf(text: Text, message = ""): Diagnostic[] {
  const [, row, column] = / at \[(\d+):(\d+)\]$/.exec(message)?.map(Number) ?? [];
  if (!row || !column || row > text.lines) return [];
  const line = text.line(row);
  // The server counts characters, and the editor UTF-16's units.
  const before = [...line.text].slice(0, column - 1).join("");
  const word = /^(`[^`]*`|[\w.]+|.)/u.exec(line.text.slice(before.length))?.[0] ?? "";
  const from = line.from + before.length;
  return [{ from, to: from + word.length, severity: "error", message }];
}

export default function Editor({ project, text, failure, onChange, onRun }: EditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const run = useEffectEvent(onRun);

  useEffect(() => {
    // In a shadow root the editor adopts its style sheets, which the content security policy allows.
    const root = host.current!.shadowRoot ?? host.current!.attachShadow({ mode: "open" });
    const runAll = ({ state }: EditorView) => {
      run(state.doc.toString());
      return true;
    };
    const editor = new EditorView({
      root,
      parent: root,
      extensions: [
        keymap.of([{ key: "Mod-Enter", run: runAll }, ...defaultKeymap, ...historyKeymap]),
        [lineNumbers(), history(), bracketMatching(), closeBrackets(), EditorView.lineWrapping],
        [googleSql, looks, autocompletion({ icons: false }), placeholder("SELECT …")],
        googleSql.language.data.of({ autocomplete: completeNames(project) }),
        EditorView.contentAttributes.of({ "aria-label": "SQL", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) changed(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    editor.focus();
    return () => editor.destroy();
  }, [project]);

  useEffect(() => {
    const editor = view.current!;
    if (editor.state.doc.toString() !== text) {
      editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
    }
    const diagnostics = diagnosticsOf(editor.state.doc, failure);
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
    if (diagnostics[0]) {
      editor.dispatch({ selection: { anchor: diagnostics[0].from }, scrollIntoView: true });
    }
  }, [project, text, failure]);

  return <div ref={host} className="editor" />;
}
