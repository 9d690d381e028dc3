// MCP as hosts meet it: the tool list, the transports, and a server that comes and goes.

import { httpAgent } from "./support/agent.ts";
import { refOf } from "./support/driving.ts";
import { serveCounterPage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import { descendants, freePort, survivors } from "./support/process.ts";
import { cli, startProduct } from "./support/product.ts";
import { greet, replies, reply, send, toolCall } from "./support/raw-mcp.ts";
import { installStandIns, patchStandIns, simulatorWithout } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

/** The Node tool's tools and their parameters. */
const INHERITED = {
  sim_info: [],
  sim_tree: ["flat"],
  sim_tap: ["x", "y"],
  sim_tap_by_label: ["label", "type"],
  sim_swipe: ["x1", "y1", "x2", "y2", "durationMs"],
  sim_type: ["text"],
  sim_key: ["keycode"],
  sim_button: ["button"],
  sim_multitask: [],
  sim_screenshot: [],
  sim_inspect: ["x", "y"],
  sim_source: ["file", "line", "context"],
  sim_select_by_source: ["fileName", "line", "gridSize"],
  sim_subscribe_selections: [],
  sim_unsubscribe_selections: [],
};

type Info = { simulator: { udid: string } };

test("tools are listed with no server and no device, flat and within budget", async ({
  connect,
}) => {
  const env = { HOME: temporaryFolder() };
  const { client } = await connect({ env });
  expect(client.getServerVersion()?.name).toBe("agent-simulator");
  expect(client.getInstructions()).toContain("sim_snapshot");
  const { tools } = await client.listTools();
  expect((await cli(["status"], { env })).status).toBe(1);

  expect(tools.length).toBeLessThanOrEqual(30);
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThanOrEqual(17_000);
  for (const { name, description, inputSchema } of tools) {
    expect(description, name).toBeTruthy();
    expect(inputSchema, name).toMatchObject({ type: "object", properties: {} });
    expect(JSON.stringify(inputSchema), name).not.toMatch(/"(anyOf|oneOf|allOf|\$ref)"/);
    for (const property of Object.values(inputSchema.properties ?? {})) {
      expect(property, name).toMatchObject({ type: expect.any(String) });
    }
  }
  const named = (name: string) => tools.find((tool) => tool.name === name);
  for (const [name, parameters] of Object.entries(INHERITED)) {
    expect(named(name), name).toBeDefined();
    const properties = Object.keys(named(name)?.inputSchema.properties ?? {});
    expect(properties, name).toEqual(expect.arrayContaining(parameters));
  }
  expect(named("sim_snapshot")?.annotations).toEqual({ readOnlyHint: true });
  expect(named("sim_tap")?.annotations).toEqual({ destructiveHint: false });
  expect(named("sim_app")?.annotations).toEqual({ destructiveHint: true });
});

test("failures are results with isError, on both transports", async ({ serve, connect }) => {
  const server = await serve();
  for (const agent of [await connect({ server }), await httpAgent(server)]) {
    for (const [tool, input, words] of [
      ["sim_tap", { x: 0.5, y: 0.5 }, /no device is booted[\s\S]*no input was sent/],
      ["sim_tap", { x: "left" }, /`x` must be a number/],
      ["sim_tap_by_label", { label: "OK" }, /"ok":false/],
      ["sim_nothing", {}, /no action/],
    ] as const) {
      const expected = { isError: true, text: expect.stringMatching(words) };
      expect(await agent.attempt(tool, input)).toMatchObject(expected);
    }
    await agent.close();
  }
});

test("stdout holds only JSON-RPC, whatever the logs, children and host do", async () => {
  const standIns = simulatorWithout("idb_companion");
  patchStandIns(standIns, { faults: { noisy: true } });
  const mcp = startProduct(["mcp"], { env: { ...standIns.env, PORT: "0", RUST_LOG: "debug" } });
  greet(mcp);
  send(mcp, "not json", '{"neither":"request nor reply"}', "");
  // Too long to be read at all, so the transport refuses it and logs why.
  send(mcp, toolCall(1, "sim_type", { text: "x".repeat(16 * 1024 * 1024) }));
  send(mcp, toolCall(2, "sim_tap", { label: "+" }));
  expect(await reply(mcp, 1)).toHaveProperty("error");
  expect(JSON.stringify(await reply(mcp, 2))).toContain("Count: 1");

  mcp.child.stdin.end();
  expect(await mcp.exited).toBe(0);
  expect(replies(mcp).filter(({ jsonrpc }) => jsonrpc !== "2.0")).toEqual([]);
  expect(mcp.stderr()).toContain("DEBUG");
});

test("alone, it serves by itself, keeps calls in order, and ends with stdin", async () => {
  const env = { HOME: temporaryFolder(), PORT: "0" };
  const mcp = startProduct(["mcp", "--device", (await serveCounterPage()).device], { env });
  greet(mcp);
  const letters = [..."abcdefghijkl"];
  send(
    mcp,
    toolCall(1, "sim_tap", { label: "Your name" }),
    ...letters.map((text, at) => toolCall(10 + at, "sim_type", { text, settle: false })),
    toolCall(2, "sim_snapshot", {}),
  );
  expect((await reply(mcp, 2)).result.content[0].text).toContain(`="${letters.join("")}"`);
  expect((await cli(["snapshot"], { env })).stdout).toContain(letters.join(""));

  const children = descendants(mcp.pid);
  expect(children.length).toBeGreaterThan(1);
  mcp.child.stdin.end();
  expect(await mcp.exited).toBe(0);
  await expect.poll(() => survivors(children)).toEqual([]);
});

test("it exits cleanly when stdin closes before any message", async () => {
  expect(await cli(["mcp"])).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("it survives the server restarting, and keeps its device", async ({ serve, connect }) => {
  const { env } = installStandIns("iphone", "ipad");
  const port = await freePort();
  const first = await serve({ env, port });
  const agent = await connect({ server: first });
  const listed = await first.act<{ devices: { id: string }[] }>("device", { action: "list" });
  const device = listed.data.devices[1]?.id;
  await agent.call("sim_device", { action: "select", device });
  const ref = refOf((await agent.call("sim_snapshot")).text, "#increment");

  await first.stop("SIGKILL");
  expect((await agent.attempt("sim_info")).text).toContain(`no server answers at ${first.url}`);
  await (await serve({ env, port })).act("snapshot", { device });
  const reused = await agent.attempt("sim_tap", { ref });
  expect(reused.text).toMatch(/stale_ref[\s\S]*another server/);
  const fresh = refOf((await agent.call("sim_snapshot")).text, "#increment");
  await agent.call("sim_tap", { ref: fresh, settle: false });
  expect((await agent.call("sim_info")).json<Info>().simulator.udid).toBe(device);
});

test("each session on /mcp keeps its own device", async ({ serve }) => {
  const server = await serve({ env: installStandIns("iphone", "ipad").env });
  const listed = await server.act<{ devices: { id: string }[] }>("device", { action: "list" });
  const ids = listed.data.devices.map(({ id }) => id);
  const agents = [await httpAgent(server), await httpAgent(server)];
  for (const [at, agent] of agents.entries()) {
    await agent.call("sim_device", { action: "select", device: ids[at] });
  }
  const infos = await Promise.all(agents.map((agent) => agent.call("sim_info")));
  expect(infos.map((info) => info.json<Info>().simulator.udid)).toEqual(ids);
  await Promise.all(agents.map((agent) => agent.close()));
});
