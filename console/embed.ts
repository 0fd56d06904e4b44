import type { Plugin } from "vite";

const TYPES: Record<string, string> = {
  css: "text/css; charset=utf-8",
  html: "text/html; charset=utf-8",
  js: "text/javascript; charset=utf-8",
  md: "text/plain; charset=utf-8",
  svg: "image/svg+xml",
};

function literal(bytes: Uint8Array): string {
  const spell = (byte: number) => {
    const character = String.fromCharCode(byte);
    return /[^ -~]|["\\?]/.test(character) ? `\\${byte.toString(8).padStart(3, "0")}` : character;
  };
  return `{"${Array.from(bytes, spell).join("")}", ${bytes.length}}`;
}

/** Writes pages.cc beside the built files. It defines what src/api/console/page.h declares. */
export function embed(): Plugin {
  return {
    name: "embed",
    async writeBundle({ dir = "." }, bundle) {
      const pages = [];
      for (const name of Object.keys(bundle).sort()) {
        const type = TYPES[name.split(".").at(-1) ?? ""];
        if (!type) throw new Error(`embed.ts has no media type for ${name}`);
        pages.push(`{"${name}", "${type}", ${literal(await this.fs.readFile(`${dir}/${name}`))}}`);
      }
      await this.fs.writeFile(
        `${dir}/pages.cc`,
        `#include "api/console/page.h"
std::span<const tarn::api::console::Page> tarn::api::console::BuiltPages() {
static constexpr Page kPages[] = {${pages.join(",\n")}};
return kPages;
}
`,
      );
    },
  };
}
