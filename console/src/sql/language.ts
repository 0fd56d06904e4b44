import { sql, SQLDialect } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { RESERVED } from "./names.ts";

const OTHER_KEYWORDS =
  `add alter begin cluster column declare delete drop insert loop matched offset
options pivot rename replace schema table truncate unpivot update values view while`.split(/\s/);

const dialect = SQLDialect.define({
  keywords: [...RESERVED, ...OTHER_KEYWORDS].join(" "),
  types: "bignumeric bool bytes date datetime float64 int64 json numeric string time timestamp",
  builtin:
    "abs any_value array_agg avg coalesce concat count countif current_date current_timestamp " +
    "date_add date_diff date_sub date_trunc format_date generate_array ifnull lag lead length " +
    "lower max min rank regexp_contains regexp_extract round row_number safe_cast safe_divide " +
    "split string_agg substr sum timestamp_add timestamp_diff timestamp_sub timestamp_trunc upper",
  backslashEscapes: true,
  doubleQuotedStrings: true,
  hashComments: true,
  identifierQuotes: "`",
});

export const googleSql = sql({ dialect, upperCaseKeywords: true });

export const looks = [
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
      { tag: [tags.string, tags.number, tags.bool, tags.null], color: "var(--good)" },
      { tag: [tags.typeName, tags.standard(tags.name)], color: "var(--warm)" },
      { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
    ]),
  ),
  EditorView.theme({
    "&": { maxHeight: "50vh" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
    ".cm-content, .cm-gutter": { minHeight: "9rem" },
    ".cm-content": { caretColor: "var(--text)" },
    ".cm-gutters": { background: "none", border: "none", color: "var(--quiet)" },
    ".cm-placeholder": { color: "var(--quiet)" },
    ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--edge)" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": {
      background: "var(--accent)",
      color: "var(--on-accent)",
    },
    // The usual mark is an image in a data: URL.
    ".cm-lintRange-error": { backgroundImage: "none", textDecoration: "wavy underline var(--bad)" },
  }),
];
