// An agent: the official MCP SDK's client, on stdio or on streamable HTTP.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { binary } from "./paths.ts";
import { productEnvironment, type RunOptions } from "./product.ts";

export interface ToolResult {
  isError: boolean;
  /** Every text block, joined by line breaks. */
  text: string;
  texts: string[];
  images: Buffer[];
  /** The first text block, parsed. */
  json<Shape>(): Shape;
}

export interface Agent {
  client: Client;
  /** Calls a tool such as `sim_tap`. Throws if the result is an error. */
  call(tool: string, input?: object): Promise<ToolResult>;
  /** Calls a tool that may fail. */
  attempt(tool: string, input?: object): Promise<ToolResult>;
  close(): Promise<void>;
}

export async function connectAgent(transport: Transport): Promise<Agent> {
  const client = new Client({ name: "e2e", version: "1.0.0" });
  await client.connect(transport);
  async function attempt(name: string, input: object = {}): Promise<ToolResult> {
    const request = { name, arguments: { ...input } };
    const result = await client.callTool(request, undefined, { timeout: 120_000 });
    const { content, isError = false } = result as CallToolResult;
    const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
    const images = content.flatMap((block) =>
      block.type === "image" ? [Buffer.from(block.data, "base64")] : [],
    );
    return {
      isError,
      text: texts.join("\n"),
      texts,
      images,
      json: () => JSON.parse(`${texts[0]}`),
    };
  }
  async function call(name: string, input?: object): Promise<ToolResult> {
    const result = await attempt(name, input);
    if (result.isError) throw new Error(`${name} failed: ${result.text}`);
    return result;
  }
  return { client, call, attempt, close: () => client.close() };
}

/** Runs `agent-simulator mcp`. Without a `server` to attach to, it serves by itself. */
export function stdioAgent(
  options: RunOptions & { server?: { url: string }; args?: string[] } = {},
): Promise<Agent> {
  const env = productEnvironment({ PORT: "0", ...options.env });
  if (options.server) env.SIM_PREVIEW_URL = options.server.url;
  const args = ["mcp", ...(options.args ?? [])];
  return connectAgent(
    new StdioClientTransport({ command: binary, args, env, cwd: options.cwd ?? env.HOME }),
  );
}

export function httpAgent(server: { url: string }, token?: string): Promise<Agent> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const address = new URL("/mcp", server.url);
  return connectAgent(new StreamableHTTPClientTransport(address, { requestInit: { headers } }));
}
