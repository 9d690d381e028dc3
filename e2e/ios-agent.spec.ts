// The real binary on the iOS stand-ins. crates/ios/tests covers the back end case by case.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { descendants, survivors, until } from "./support/process.ts";
import { cli } from "./support/product.ts";
import { installStandIns, patchStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

interface Info {
  routes: { screen: string; input: string; tree: string };
  advice: string | null;
}

for (const backend of ["axe", "idb"]) {
  test(`an agent drives a simulator over MCP through ${backend}`, async ({ connect }) => {
    const mac = installStandIns("iphone");
    patchStandIns(mac, { faults: { noisy: true, xcode27: true } });
    const agent = await connect({ env: { ...mac.env, SP_BACKEND: backend } });
    const { routes } = (await agent.call("sim_info")).json<Info>();
    expect(routes).toEqual({ screen: backend, input: backend, tree: backend });

    expect((await agent.call("sim_tap_by_label", { label: "+" })).text).toContain("Count: 1");
    await agent.call("sim_tap_by_label", { label: "Your name", type: "TextField" });
    await agent.call("sim_type", { text: "Grüße 你好" });
    expect((await agent.call("sim_key", { keycode: 40 })).text).toContain("Hello, Grüße 你好!");
    expect((await agent.call("sim_tree")).text).toContain("Count: 1");
    expect((await agent.call("sim_screenshot")).images).toHaveLength(1);
  });
}

test("without its tools the server stays up, and says what to install", async ({ serve }) => {
  const mac = installStandIns("iphone");
  rmSync(join(mac.folder, "bin/axe"));
  const server = await serve({ env: mac.env, args: ["--backend", "axe"] });
  const { status, stderr } = await server.cli("snapshot");
  expect(status).toBe(1);
  expect(stderr).toContain("brew install cameroncooke/axe/axe");
  expect((await fetch(`${server.url}/health`)).ok).toBe(true);
});

test("doctor names the path in use, and how to get the faster one", async () => {
  const mac = installStandIns("iphone");
  expect((await cli(["doctor"], mac)).stdout).toMatch(/idb_companion.*the default path to iOS/);
  rmSync(join(mac.folder, "bin/idb_companion"));
  const { stdout } = await cli(["doctor"], mac);
  expect(stdout).toMatch(/axe.*the basic path to iOS/);
  expect(stdout).toContain("brew install facebook/fb/idb-companion");
});

test("a server that is killed mid-stream leaves no tool running", async ({ serve }) => {
  const mac = installStandIns("iphone");
  patchStandIns(mac, { faults: { ios: { noMjpeg: true } } });
  const server = await serve(mac);
  const stream = await fetch(`${server.url}/stream.mjpeg`);
  const tools = await until("the tools", () => {
    const running = descendants(server.pid);
    const has = (words: string) => running.some(({ command }) => command.includes(words));
    return ["idb_companion", "stream-video", "log stream"].every(has) ? running : undefined;
  });
  await server.stop("SIGKILL");
  await expect(stream.arrayBuffer()).rejects.toThrow();
  await expect.poll(() => survivors(tools)).toEqual([]);
});
