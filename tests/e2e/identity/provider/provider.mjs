// Usage: node provider.mjs PORT KEY...
// An OpenID Connect provider on loopback. A KEY is ALGORITHM-NAME, and is kept in the current
// folder. All are published, and the first signs.
import { generateKeyPairSync } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const [port, ...keyNames] = process.argv.slice(2);
const GROUPS = { ann: ["Analysts", "staff"], bob: ["staff"] };

function keyNamed(kid) {
  const [alg] = kid.split("-");
  if (!existsSync(kid)) {
    const { privateKey } = alg.startsWith("ES")
      ? generateKeyPairSync("ec", { namedCurve: alg === "ES512" ? "P-521" : `P-${alg.slice(2)}` })
      : generateKeyPairSync("rsa", { modulusLength: 2048 });
    writeFileSync(kid, JSON.stringify(privateKey.export({ format: "jwk" })));
  }
  return { ...JSON.parse(readFileSync(kid)), kid, alg, use: "sig" };
}

function configuration(keys) {
  const { alg } = keys[0];
  const client = (id, more) => ({ client_id: id, client_secret: "secret", ...more });
  const forPeople = { redirect_uris: ["http://127.0.0.1/back"] };
  // A native client's address on loopback may have any port.
  const forConsole = {
    application_type: "native",
    redirect_uris: ["http://127.0.0.1/console/signed-in"],
  };
  return {
    jwks: { keys },
    enabledJWA: { idTokenSigningAlgValues: [alg] },
    clientDefaults: { id_token_signed_response_alg: alg },
    clients: [
      client("tarn", forPeople),
      client("wiki", forPeople),
      client("secret-console", forConsole),
      { client_id: "console", token_endpoint_auth_method: "none", ...forConsole },
      client("Nightly-Job", { grant_types: ["client_credentials"], response_types: [] }),
    ],
    claims: { openid: ["sub", "email", "email_verified", "groups"] },
    findAccount: (_, accountId) => ({
      accountId,
      claims: () => ({
        sub: accountId,
        email: `${accountId}@example.com`,
        email_verified: accountId in GROUPS,
        groups: GROUPS[accountId],
      }),
    }),
    extraTokenClaims: () => ({ teams: ["batch"] }),
    features: {
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: () => ({ scope: "", accessTokenFormat: "jwt", jwt: { sign: { alg } } }),
      },
    },
  };
}

const server = createServer().listen(Number(port), "127.0.0.1", () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  server.on("request", new Provider(issuer, configuration(keyNames.map(keyNamed))).callback());
  writeFileSync("issuer", issuer);
});
