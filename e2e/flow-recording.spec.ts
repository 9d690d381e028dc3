// What an agent or a person does becomes a flow that replays.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Studio } from "./studio/studio.ts";
import { refOf } from "./support/driving.ts";
import { temporaryFolder } from "./support/paths.ts";
import { cli } from "./support/product.ts";
import { installStandIns, patchStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

test("an agent's calls become a flow with durable selectors", async ({ demo, connect, metro }) => {
  const agent = await connect({ server: demo });
  await agent.call("sim_app", { action: "open", url: metro.url });
  await agent.call("sim_wait", { label: "Count: 0", timeoutMs: 60_000 });
  await agent.call("sim_flow", { action: "record", overwrite: true });
  await agent.call("sim_fill", { label: "Your name", text: `No: \${x}`, submit: true });
  await agent.call("sim_wait", { id: "greeting" });
  await agent.call("sim_scroll", { label: "Row 25" });
  await agent.call("sim_wait", { label: "Row 25" });
  await agent.call("sim_tap", { label: "Shop" });
  const shop = (await agent.call("sim_snapshot")).text;
  const bread = shop.slice(shop.lastIndexOf("\n", shop.indexOf('"Bread"')));
  await agent.call("sim_flow", { action: "assert", ref: refOf(bread, "Bread") });
  await agent.call("sim_tap", { ref: refOf(bread, "Delete") });
  await agent.call("sim_wait", { label: "Bread", gone: true, timeoutMs: 30_000 });
  expect((await agent.attempt("sim_tap", { label: "Delete account" })).isError).toBe(true);
  await agent.call("sim_fill", { id: "password", text: "correct horse" });

  expect((await agent.call("sim_flow", { action: "stop" })).text).toBe(`stopped recording
# Run with -e PASSWORD=…
appId: \${APP_ID}
url: "${metro.url}/"
---
- launchApp
- tapOn:
    id: name
- inputText: "No: \\\\\${x}"
- pressKey: Enter
- assertVisible:
    id: greeting
    text: "Hello, No: \\\\\${x}!"
- scrollUntilVisible:
    element: Row 25
    direction: DOWN
- assertVisible: Row 25
- tapOn:
    id: tab-shop
- assertVisible: Bread
- tapOn:
    text: Delete
    near: Bread
- extendedWaitUntil:
    notVisible: ".*\\\\bBread\\\\b.*"
    timeout: 30000
- tapOn:
    id: password
- eraseText
- inputText: \${PASSWORD}`);
  expect((await agent.call("sim_flow", { action: "run" })).text).toContain("passed: 14 steps");
  const other = { action: "run", yaml: `- assertTrue: \${PASSWORD === undefined}` };
  expect((await agent.call("sim_flow", other)).text).toContain("passed");
  expect((await agent.call("sim_flow", { action: "list" })).text).toContain("flows/shop.yaml");
});

test("a native recording names its app, and taps a field that already had the focus", async ({
  serve,
}) => {
  const standIns = installStandIns("pixel");
  patchStandIns(standIns, { devices: { 0: { scene: { focus: "name" } } } });
  const server = await serve({ env: standIns.env });
  await server.act("flow", { action: "record" });
  await server.act("fill", { id: "name", text: "007" });
  await server.act("fill", { id: "name", text: "Kim" });
  await server.act("tap", { x: 0.02, y: 0.5 });
  expect((await server.act<{ yaml: string }>("flow", { action: "stop" })).data.yaml).toBe(`\
appId: dev.agentsimulator.demo
---
- launchApp
- tapOn:
    id: name
- inputText: "007"
- tapOn:
    id: name
- eraseText: all
- inputText: Kim
- tapOn:
    point: 2%, 50%
`);
});

test("recording again drops an unsaved draft only when told to", async ({ serve, connect }) => {
  const server = await serve({ env: installStandIns("pixel").env, project: temporaryFolder() });
  const other = await connect({ server });
  const flow = async (action: string, input = {}) =>
    (await server.act<{ unsaved: boolean; yaml: string }>("flow", { action, ...input })).data;
  const tap = () => server.act("tap", { id: "increment", settle: false });
  const expectRefusal = async () => {
    const { text } = await other.attempt("sim_flow", { action: "record" });
    expect(text).toMatch(/unsaved draft of \d steps.*`save`.*`overwrite`/s);
  };
  await flow("record");
  expect((await flow("record")).unsaved, "an empty draft is no loss").toBe(false);
  await tap();
  await expectRefusal();
  await flow("save", { path: "other.yaml", yaml: "- back" });
  await expectRefusal();
  expect(await flow("save", { path: "draft.yaml" })).toMatchObject({ unsaved: false });
  await tap();
  expect(await flow("stop")).toMatchObject({ unsaved: true });
  await expectRefusal();
  await flow("save", { path: "draft.yaml", overwrite: true });
  await flow("record");
  await tap();
  expect((await flow("record", { overwrite: true })).yaml).not.toContain("increment");
});

test("a flow recorded in a browser is saved without its secret, and replays in CI", async ({
  page,
  serve,
  metro,
}) => {
  const project = temporaryFolder();
  const server = await serve({ device: metro.device, project });
  const studio = new Studio(page);
  let received = "";
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      if (typeof payload === "string") received += payload;
    }),
  );
  await studio.open(server.url);
  await expect(studio.row("Count: 0")).toBeVisible();
  await studio.button("Record").click();
  await expect(studio.draft).toContainText("launchApp");
  await studio.click("tab-shop");
  await studio.click("buy-button");
  await expect(studio.row("Orders: 1")).toBeVisible();
  await studio.button("Add assertion").click();
  await studio.click("orders");
  await expect(studio.draft).toContainText("assertVisible");
  await studio.click("password");
  await page.keyboard.type("hunter2");
  await studio.click("sign-in");
  await expect(studio.draft).toContainText("sign-in");
  await studio.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("Saved the flow");
  expect(received).toContain('"timeline"');
  expect(received).not.toContain("hunter2");
  await page.close();
  await server.stop();

  expect(readFileSync(join(project, "flows/recorded.yaml"), "utf8")).toBe(`# Run with -e PASSWORD=…
appId: \${APP_ID}
url: "${metro.url}/"
---
- launchApp
- tapOn:
    id: tab-shop
- tapOn:
    id: buy-button
- assertVisible:
    id: orders
    text: "Orders: 1"
- tapOn:
    id: password
- inputText: \${PASSWORD}
- tapOn:
    id: sign-in
`);
  const elsewhere = metro.device.replace("127.0.0.1", "localhost");
  const args = ["test", "flows", "--device", elsewhere, "-e", "PASSWORD=hunter2"];
  const replay = await cli(args, { cwd: project });
  expect(replay.status, replay.stdout + replay.stderr).toBe(0);
  expect(replay.stdout).toContain(`  on ${new URL(elsewhere.replace("web:", "")).host}`);
  expect(replay.stdout).toContain("typed ••••");
});
