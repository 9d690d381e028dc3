// MCP on stdio with no SDK between, for tests of exactly what is sent.

import { type Started, until } from "./process.ts";

/** What each request of revision 2026-07-28 carries in place of a handshake. */
export const META_2026 = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

export function send(mcp: Started, ...messages: (object | string)[]): void {
  const line = (it: object | string) =>
    typeof it === "string" ? it : JSON.stringify({ jsonrpc: "2.0", ...it });
  mcp.child.stdin.write(messages.map((message) => `${line(message)}\n`).join(""));
}

export function greet(mcp: Started): void {
  const clientInfo = { name: "raw host", version: "1" };
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
  send(mcp, { id: 0, method: "initialize", params }, { method: "notifications/initialized" });
}

export function toolCall(id: number, name: string, input: object): object {
  return { id, method: "tools/call", params: { name, arguments: input } };
}

/** Throws if any whole line of stdout is not JSON. */
export function replies(mcp: Started) {
  const lines = mcp.stdout().split("\n");
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

export function reply(mcp: Started, id: number) {
  return until(`reply ${id}`, () => replies(mcp).find((message) => message.id === id));
}
