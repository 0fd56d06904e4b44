import { get, withQuery } from "../api/http.ts";
import { download, MAX_DOWNLOAD_BYTES } from "../parts/download.ts";
import { size } from "../parts/format.ts";
import { ISO_TIMES, isNumeric, type RowPage, textOf } from "./rows.ts";

// A spreadsheet would run text that starts as a formula does.
function csvCell(text: string | null, isText: boolean): string {
  if (text === null) return "";
  const safe = isText && /^[=+\-@\t\r\n]/.test(text) ? `'${text}` : text;
  return /^$|[,;"\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Saves every row of a result. The byte order mark tells spreadsheets that it is UTF-8. */
export async function downloadCsv(results: string, onProgress: (rows: number) => void) {
  const parts = [new Blob(["\ufeff"])];
  let [rows, bytes] = [0, 0];
  let pageToken: string | undefined;
  do {
    const page = await get<RowPage>(
      withQuery(results, { pageToken, maxResults: 10_000, ...ISO_TIMES }),
    );
    const fields = page.schema?.fields ?? [];
    const lines = (page.rows ?? []).map(({ f }) =>
      fields.map((field, index) => csvCell(textOf(field, f[index]!), !isNumeric(field))),
    );
    onProgress((rows += lines.length));
    if (!pageToken) lines.unshift(fields.map(({ name }) => csvCell(name, true)));
    parts.push(new Blob(lines.map((cells) => `${cells.join(",")}\r\n`)));
    bytes += parts.at(-1)!.size;
    if (bytes > MAX_DOWNLOAD_BYTES) {
      throw new Error(`The result is over ${size(MAX_DOWNLOAD_BYTES)}. Use tarn sql --csv.`);
    }
    pageToken = page.pageToken;
  } while (pageToken);
  download("result.csv", parts);
}
