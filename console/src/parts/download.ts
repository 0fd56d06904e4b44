/** What the console will hold in memory in order to save it. */
export const MAX_DOWNLOAD_BYTES = 256 * 1024 * 1024;

export function download(name: string, parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
