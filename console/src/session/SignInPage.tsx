import { useMutation } from "@tanstack/react-query";

import { useGet } from "../api/queries.ts";
import icon from "../icon.svg";
import { Code } from "../parts/Code.tsx";
import { Loaded, Problem } from "../parts/Loaded.tsx";
import { depart } from "./signIn.ts";

export function SignInPage({ refusal }: { refusal?: string }) {
  const ways = useGet<{ issuers: string[] }>("/admin/v1/sign-in");
  const leave = useMutation({ mutationFn: depart });
  return (
    <main className="alone">
      <title>Sign in · Tarn</title>
      <img src={icon} alt="" width="48" height="48" />
      <h1>Sign in to Tarn</h1>
      <Problem error={leave.error ?? (refusal ? new Error(refusal) : null)} />
      <Loaded query={ways}>
        {({ issuers }) =>
          issuers.map((issuer) => (
            <button key={issuer} className="primary" onClick={() => leave.mutate(issuer)}>
              Sign in with {new URL(issuer).host}
            </button>
          ))
        }
      </Loaded>
      <p>For a link that signs you in, run this where the server is, or ask its administrator:</p>
      <Code label="the command" text="tarn console" />
      <p className="quiet">A link works once, within five minutes.</p>
    </main>
  );
}
