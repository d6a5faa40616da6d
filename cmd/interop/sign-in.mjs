// Usage: node sign-in.mjs old|new URL
// Goes from the bare address through registration and consent to a call, then refreshes and revokes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { newClient, say, StreamableHTTPClientTransport, UnauthorizedError } from "./sdk.mjs";

const url = new URL(process.argv[3]);
const answer = Promise.withResolvers();
const callback = createServer((request, response) => {
  response.setHeader("Content-Type", "text/html").end('<link rel="icon" href="data:,">You can close this page.');
  answer.resolve(new URL(request.url, "http://localhost").searchParams);
}).listen(0, "127.0.0.1");
await once(callback, "listening");

const kept = {};
const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript SDK", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (state) => void (kept.discovery = state),
  invalidateCredentials: (what) => void delete kept[what],
  redirectToAuthorization: (page) => say({ open: page }),
};
const transport = () => new StreamableHTTPClientTransport(url, { authProvider });

const first = transport();
await assert.rejects(newClient().connect(first), UnauthorizedError);
const parameters = await answer.promise;
await first.finishAuth(parameters.get("code"), parameters.get("iss"));

const client = newClient();
await client.connect(transport());
const whoami = async () => (await client.callTool({ name: "whoami", arguments: {} })).structuredContent;
say(await whoami());

// The SDK refreshes when its access token is refused.
const used = kept.tokens.refresh_token;
kept.tokens.access_token += "-stale";
say(await whoami());
assert.notEqual(kept.tokens.refresh_token, used);

// It has no call for revocation. Afterwards its refresh fails, and it asks for consent again.
const metadata = await (await fetch(new URL("/.well-known/oauth-authorization-server", url))).json();
const body = new URLSearchParams({ client_id: kept.client.client_id, token: kept.tokens.refresh_token });
assert.equal((await fetch(metadata.revocation_endpoint, { method: "POST", body })).status, 200);
await assert.rejects(whoami(), UnauthorizedError);

await client.close();
callback.close();
callback.closeAllConnections();
