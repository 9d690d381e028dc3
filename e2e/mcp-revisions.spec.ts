// Revision 2026-07-28 of MCP, which has no handshake, no sessions and no unasked messages.

import { type Server, startProduct } from "./support/product.ts";
import { META_2026, replies, reply, send } from "./support/raw-mcp.ts";
import { installStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

function request(id: number, name: string, input: object) {
  const params = { _meta: META_2026, name, arguments: input };
  return { jsonrpc: "2.0", id, method: "tools/call", params };
}

async function post(server: Server, name: string, input: object, client?: string) {
  const response = await fetch(`${server.url}/mcp`, {
    method: "POST",
    headers: {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": name,
      ...(client ? { "agent-simulator-client": client } : {}),
    },
    body: JSON.stringify(request(1, name, input)),
  });
  const { result } = JSON.parse(`${(await response.text()).match(/\{.*\}/g)?.at(-1)}`);
  const text = result.content.map((block: { text: string }) => block.text).join("\n");
  return { isError: result.isError, text };
}

const refusal = (words: string) => ({ isError: true, text: expect.stringContaining(words) });

test("on stdio, it needs no handshake, and refuses to send log messages", async () => {
  const mcp = startProduct(["mcp"], { env: { ...installStandIns("iphone").env, PORT: "0" } });
  send(mcp, request(1, "sim_subscribe_selections", {}), request(2, "sim_snapshot", {}));
  const { result } = await reply(mcp, 1);
  expect(result).toMatchObject({ isError: true, content: [{ text: expect.any(String) }] });
  expect(result.content[0].text).toContain("sim_selection");
  expect((await reply(mcp, 2)).result).toMatchObject({ resultType: "complete", isError: false });
  await mcp.stop();
  expect(replies(mcp).filter((message) => message.method)).toEqual([]);
});

test("on HTTP, no agent gets another's choice of device", async ({ serve }) => {
  const server = await serve({ env: installStandIns("iphone", "ipad").env });
  const listed = await server.act<{ devices: { id: string }[] }>("device", { action: "list" });
  const ids = listed.data.devices.map(({ id }) => id);
  expect(await post(server, "sim_subscribe_selections", {})).toEqual(refusal("sim_selection"));

  const [device] = ids;
  const selected = await post(server, "sim_device", { action: "select", device });
  expect(selected).toEqual(refusal("Pass `device` with each call"));
  const booted = await post(server, "sim_device", { action: "boot", device });
  expect(booted).toEqual({ isError: false, text: expect.stringContaining("this call only") });
  expect(await post(server, "sim_info", {})).toEqual(refusal("2 devices are booted"));
  expect((await post(server, "sim_info", { device })).text).toContain(device);

  for (const id of ids) await post(server, "sim_device", { action: "select", device: id }, id);
  for (const id of ids) expect((await post(server, "sim_info", {}, id)).text).toContain(id);
});
