// Usage: node call.mjs old|new URL KEY [mcp-remote]
// Says which tools are listed, then makes the call on each line of its input and says the result.
import { createInterface } from "node:readline";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { newClient, say, StreamableHTTPClientTransport } from "./sdk.mjs";

const [url, key, bridge] = process.argv.slice(3);
const transport = bridge
  ? new StdioClientTransport({
      command: bridge,
      env: process.env,
      args: [url, "--allow-http", "--no-oauth", "--transport", "http-only", "--header", `Authorization:Bearer ${key}`],
    })
  : new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${key}` } } });
const client = newClient();
await client.connect(transport);
say({ version: transport.protocolVersion, tools: (await client.listTools()).tools.map((tool) => tool.name) });
for await (const line of createInterface({ input: process.stdin })) say(await client.callTool(JSON.parse(line)));
await client.close();
