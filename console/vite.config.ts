import { defineConfig } from "vite";

import { embed } from "./embed.ts";

// For `npm run dev`, beside a server on its usual port.
const server = "http://127.0.0.1:8181";
const routes = ["/admin", "/bigquery", "/iceberg", "/storage", "/token", "/v1"];

export default defineConfig({
  base: "/console/",
  plugins: [embed()],
  build: {
    emptyOutDir: true,
    assetsInlineLimit: 0, // The content security policy allows no data: URL.
    modulePreload: { polyfill: false },
    rolldownOptions: {
      // React's libraries say "use client", which matters only to servers that render.
      onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log),
    },
    license: { fileName: "licences.md" },
  },
  server: { proxy: Object.fromEntries(routes.map((route) => [route, server])) },
});
