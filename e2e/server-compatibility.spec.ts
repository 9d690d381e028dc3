// What a client of the Node tool reads from its MCP tools, and the variables that it sets.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { WebSocket } from "ws";
import { freePort, until } from "./support/process.ts";
import { startProduct } from "./support/product.ts";
import { simulatorWithout } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

const NUMBER = expect.any(Number);
const RECT = { x: NUMBER, y: NUMBER, width: NUMBER, height: NUMBER };

test("the device tools answer in their old words and shapes", async ({ serve, connect }) => {
  const standIns = simulatorWithout("idb_companion");
  const server = await serve({ env: standIns.env });
  const agent = await connect({ env: { SIM_PREVIEW_URL: `${server.url}/` } });
  const json = async (tool: string, input?: object) => (await agent.call(tool, input)).json();

  const config = await (await fetch(`${server.url}/api/config`)).json();
  expect(config).toMatchObject({
    streamUrl: expect.stringContaining(`${server.url}/stream.mjpeg`),
    streamKind: "mjpeg",
    snapshotUrl: expect.stringContaining(`${server.url}/snapshot.jpg`),
    simulator: { udid: expect.any(String), name: expect.stringContaining("iPhone") },
    capture: { fps: 3, quality: 55, scale: 0.33, mode: "mjpeg" },
  });
  expect(await json("sim_info")).toMatchObject({ ...config, device: { width: 402, height: 874 } });

  expect(await json("sim_tree")).toMatchObject([{ frame: RECT, children: expect.any(Array) }]);
  const plus = { label: "+", value: null, type: "Button", frame: RECT };
  expect(await json("sim_tree", { flat: true })).toContainEqual(
    expect.objectContaining({ ...plus, path: expect.stringMatching(/^0(\/\d+)+$/) }),
  );
  expect(await json("sim_tap_by_label", { label: " + ", type: "Button" })).toMatchObject({
    ok: true,
    matched: plus,
    tappedAt: { x: NUMBER, y: NUMBER },
  });
  const { content } = await agent.client.callTool({ name: "sim_screenshot" });
  expect(content).toMatchObject([{ type: "image", mimeType: "image/jpeg" }, { type: "text" }]);

  await agent.call("sim_tap_by_label", { label: "your NAME" });
  const swipe = { x1: 0.5, y1: 0.8, x2: 0.5, y2: 0.2 };
  const buttons = ["home", "lock", "power", "side-button", "siri", "apple-pay"];
  for (const [tool, input, words] of [
    ["sim_type", { text: "a😀" }, "typed 3 char(s)"],
    ["sim_key", { keycode: 40 }, "pressed HID 40"],
    ["sim_tap", { x: 0.5, y: 0.5 }, "tapped at (0.500, 0.500)"],
    ["sim_swipe", swipe, "swiped (0.500,0.800) → (0.500,0.200) in 250ms"],
    ["sim_multitask", {}, "multitask gesture sent"],
    ...buttons.map((button) => ["sim_button", { button }, `pressed ${button}`] as const),
  ] as const) {
    expect((await agent.call(tool, { ...input, settle: false })).texts[0]).toBe(words);
  }
  const { devices } = JSON.parse(readFileSync(join(standIns.folder, "state.json"), "utf8"));
  expect(devices[0].buttons).toEqual(expect.arrayContaining(["home", "lock", "siri", "apple-pay"]));
});

test("the React tools answer in their old words and shapes", async ({ demo, connect }) => {
  const agent = await connect({ server: demo });
  await agent.call("sim_app", { action: "reload" });
  const tapped = await agent.call("sim_tap_by_label", { label: "+" });
  const at = tapped.json<{ tappedAt: object }>().tappedAt;

  type Source = { fileName: string; line0Based: number };
  const inspected = (await agent.call("sim_inspect", at)).json<{ stack: { source?: Source }[] }>();
  const entry = {
    componentName: expect.any(String),
    source: { fileName: expect.stringMatching(/^\//), line0Based: NUMBER, column0Based: NUMBER },
    frame: RECT,
  };
  const own = inspected.stack.find(({ source }) => source?.fileName.endsWith("/Counter.tsx"));
  expect([inspected, own]).toMatchObject([{ frame: RECT }, entry]);
  const { fileName: file, line0Based } = (own as { source: Source }).source;

  const line = line0Based + 1;
  expect((await agent.call("sim_source", { file, line, context: 0 })).json()).toEqual({
    ...{ file, startLine0: line0Based, endLine0: line, targetLine0: line0Based },
    ...{ totalLines: NUMBER, lines: [expect.stringContaining("<")], language: "typescript" },
  });
  const select = (line: number) =>
    agent.attempt("sim_select_by_source", { fileName: "Counter.tsx", line, gridSize: 12 });
  expect((await select(line)).json()).toMatchObject({
    probe: { x: NUMBER, y: NUMBER },
    match: entry,
    frame: RECT,
    stackDepth: NUMBER,
  });
  expect((await select(9999)).json()).toMatchObject({ ok: false, message: expect.any(String) });

  for (const [tool, words] of [
    ["sim_subscribe_selections", "subscribed to selection events"],
    ["sim_unsubscribe_selections", "unsubscribed"],
    ["sim_unsubscribe_selections", "no active subscription"],
  ] as const) {
    expect((await agent.call(tool)).texts[0]).toBe(words);
  }
});

test("localhost reaches it over IPv6 too", async ({ serve }) => {
  const cards = Object.values(networkInterfaces()).flat();
  test.skip(!cards.some((card) => card?.address === "::1"), "this computer has no IPv6");
  const { port } = new URL((await serve()).url);
  expect(await (await fetch(`http://[::1]:${port}/health`)).text()).toBe("ok");
});

test("PORT is obeyed, and SP_TRACE logs what comes in without its secrets", async () => {
  const port = await freePort();
  const env = { PORT: String(port), SP_TRACE: "1", AGENT_SIM_TOKEN: "kept-secret" };
  const server = startProduct(["dev", "--no-open"], { env });
  await until("the server", server.stdout);
  const health = await fetch(`http://localhost:${port}/health?token=kept-secret`);
  expect(await health.text()).toBe("ok");
  const viewer = new WebSocket(`ws://localhost:${port}/?token=kept-secret`);
  await once(viewer, "message");
  viewer.send(JSON.stringify({ type: "type", text: "kept-secret" }));
  await expect.poll(server.stderr).toContain('kind="type"');
  viewer.close();
  expect(await server.stop()).toBe(0);
  expect(server.stderr()).toContain("/health");
  expect(server.stderr()).not.toContain("kept-secret");
});
