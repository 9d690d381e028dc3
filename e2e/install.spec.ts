// The packed npm package, installed outside the checkout. `make release-check` adds Node 18 and
// Bun, and runs the demo that the binary carries, which needs the npm registry.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { connectAgent } from "./support/agent.ts";
import { demoArguments, demoReady, interruptDemo, OFFLINE_EXPO } from "./support/demo.ts";
import { binary, root, temporaryFolder } from "./support/paths.ts";
import { descendants, start, survivors, until } from "./support/process.ts";
import { cli, productEnvironment } from "./support/product.ts";
import { expect, test } from "./support/test.ts";

const PLATFORM = `${process.platform}-${process.arch}`;
const OTHER_RUNTIMES = (process.env.AGENT_SIM_RUNTIMES ?? "").split(delimiter).filter(Boolean);

let app: string;
const inApp = (path: string) => join(app, "node_modules", path);

test.beforeAll(() => {
  const packed = temporaryFolder();
  const pack = ["tsx", "scripts/pack-npm.ts", packed, `${PLATFORM}=${binary}`];
  execFileSync("npx", pack, { cwd: root });
  const tarballs = readdirSync(packed, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".tgz"))
    .map((name) => join(packed, name));
  app = temporaryFolder();
  writeFileSync(join(app, "package.json"), "{}");
  // Offline, so that npm asks no registry about the other platforms' packages.
  const install = ["install", "--offline", "--no-audit", "--cache", temporaryFolder()];
  execFileSync("npm", [...install, ...tarballs], { cwd: app });
});

for (const runtime of [process.execPath, ...OTHER_RUNTIMES]) {
  const version = execFileSync(runtime, ["--version"], { encoding: "utf8" }).trim();
  const launch = (...args: string[]) =>
    start(runtime, [inApp(".bin/agent-simulator"), ...args], {
      env: productEnvironment(),
      cwd: app,
    });

  test.describe(`on ${basename(runtime)} ${version}`, () => {
    test("the launcher passes on output and exit status", async () => {
      const { version } = JSON.parse(readFileSync(inApp("agent-simulator/package.json"), "utf8"));
      const asked = launch("--version");
      expect([await asked.exited, asked.stdout()]).toEqual([0, `agent-simulator ${version}\n`]);
      expect(await launch("--unknown").exited).toBe(2);
    });

    test("the server ends with the launcher, however that ends", async () => {
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        const launcher = launch("--no-open", "--json", "--port=0");
        const { url } = JSON.parse(await until("the server", launcher.stdout));
        expect(await (await fetch(url)).text()).toContain("<script");
        const children = descendants(launcher.pid);
        expect(await launcher.stop(signal)).toBe(signal === "SIGTERM" ? 0 : null);
        await expect.poll(() => survivors(children)).toEqual([]);
      }
    });

    test("mcp/server.mjs speaks MCP", async () => {
      const args = [inApp("agent-simulator/mcp/server.mjs")];
      const env = productEnvironment({ PORT: "0" });
      const agent = await connectAgent(new StdioClientTransport({ command: runtime, args, env }));
      expect((await agent.attempt("sim_info")).text).toContain("no device is booted");
      await agent.close();
    });

    test("the Metro plugin loads, with its types", () => {
      const script = `
        const { withAgentSimulator } = require("agent-simulator/runtime/metro-plugin");
        const config = withAgentSimulator({ serializer: { getPolyfills: () => [] } });
        const response = { writeHead() {}, end: (servers) => console.log(servers) };
        config.server.enhanceMiddleware()({ url: "/agent-simulator/servers" }, response);
        console.log(config.serializer.getPolyfills()[0]);`;
      writeFileSync(join(app, "metro.cjs"), script);
      const env = productEnvironment({ SIM_PREVIEW_URL: "http://127.0.0.1:4321" });
      const output = execFileSync(runtime, ["metro.cjs"], { cwd: app, env, encoding: "utf8" });
      const bridge = inApp("agent-simulator/runtime/inspector-bridge.js");
      expect(output).toBe(`{"ports":[4321]}\n${bridge}\n`);
      expect(existsSync(inApp("agent-simulator/runtime/metro-plugin.d.ts"))).toBe(true);
    });
  });
}

test("without its binary's package, the launcher says how to get it", () => {
  const installed = inApp(`agent-simulator-${PLATFORM}`);
  renameSync(installed, `${installed}.away`);
  const run = spawnSync(inApp(".bin/agent-simulator"), ["mcp"], { encoding: "utf8" });
  renameSync(`${installed}.away`, installed);
  expect(run).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("optional") });
});

test("demo installs and runs the app that it carries, and keeps edits", async () => {
  test.skip(!process.env.AGENT_SIM_RELEASE_CHECK, "`make release-check` runs this");
  test.setTimeout(1_200_000);
  // The user's own npm set-up, with a home folder of the test's own.
  const npmConfig = (name: string) =>
    execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();
  const npm = {
    npm_config_userconfig: npmConfig("userconfig"),
    npm_config_cache: npmConfig("cache"),
  };
  const env = { ...process.env, ...productEnvironment({ ...OFFLINE_EXPO, ...npm }) };

  for (const [program, word] of [
    [binary, "Count"],
    [inApp(".bin/agent-simulator"), "Total"],
  ] as const) {
    const demo = start(program, await demoArguments(), { env, cwd: app });
    const server = { SIM_PREVIEW_URL: await demoReady(demo) };
    expect((await cli(["tap", "--label", "+"], { env: server })).stdout).toContain(`${word}: 1`);
    await interruptDemo(demo);
    const counter = join(`${/source is in (.+)/.exec(demo.stderr())?.[1]}`, "src/home/Counter.tsx");
    writeFileSync(counter, readFileSync(counter, "utf8").replace("Count: ", "Total: "));
  }
});
