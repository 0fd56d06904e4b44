import { createContext, use } from "react";

export interface Session {
  principal: string;
  administrator: boolean;
  "default-project": string;
  "runs-jobs": boolean;
  version: string;
}

export const SessionContext = createContext<Session | null>(null);

export const useSession = () => use(SessionContext)!;
