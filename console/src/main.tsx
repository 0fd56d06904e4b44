import "./styles/base.css";
import "./styles/layout.css";
import "./styles/parts.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { cache } from "./api/queries.ts";
import { App } from "./app/App.tsx";
import { applyTheme } from "./app/theme.ts";
import { arrive } from "./session/signIn.ts";

applyTheme();
const refusal = await arrive();
createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <App refusal={refusal} />
    </QueryClientProvider>
  </StrictMode>,
);
