// The TypeScript SDK that the first argument names: "old" is 1.x, and "new" is 2.x speaking the newest protocol.
const old = process.argv[2] === "old";
const parts = old ? ["client/index.js", "client/streamableHttp.js", "client/auth.js"].map((file) => `sdk/${file}`) : ["client"];
const sdk = Object.assign({}, ...(await Promise.all(parts.map((part) => import(`@modelcontextprotocol/${part}`)))));

export const { StreamableHTTPClientTransport, UnauthorizedError } = sdk;
export const newClient = () => new sdk.Client({ name: "interop", version: "1" }, old ? {} : { versionNegotiation: { mode: "auto" } });
export const say = (message) => console.log(JSON.stringify(message));
