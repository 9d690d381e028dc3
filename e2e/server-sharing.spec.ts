// Which server a command joins, and how long one that `mcp` started lives.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { WebSocket } from "ws";
import { projectOf } from "./flows/project.ts";
import type { Agent } from "./support/agent.ts";
import { serveCounterPage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import { descendants, survivors } from "./support/process.ts";
import { cli, startProduct } from "./support/product.ts";
import { greet, reply, send, toolCall } from "./support/raw-mcp.ts";
import { installStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

const app = () => projectOf({ "package.json": "{}", "src/App.tsx": "" });
const oneComputer = () => ({ ...installStandIns("iphone").env, HOME: temporaryFolder() });

async function reached(agent: Agent): Promise<string> {
  return new URL((await agent.call("sim_info")).json<{ snapshotUrl: string }>().snapshotUrl).origin;
}

test("in a project, only that project's server is joined", async ({ serve, connect }) => {
  const [env, a, b] = [oneComputer(), app(), app()];
  const serverOfA = await serve({ env, cwd: a });
  const stranded = await cli(["snapshot"], { env, cwd: join(b, "src") });
  expect(stranded).toMatchObject({ status: 1, stdout: "" });
  expect(stranded.stderr).toContain(`no agent-simulator server is running for ${b}`);
  expect(stranded.stderr).toContain(serverOfA.url);

  const inB = await connect({ env, cwd: b });
  await inB.call("sim_flow", { action: "save", path: "mine.yaml", yaml: "- back" });
  expect([a, b].map((it) => existsSync(join(it, "mine.yaml")))).toEqual([false, true]);
  expect(await reached(await connect({ env, cwd: join(a, "src") }))).toBe(serverOfA.url);
  const named = await connect({ env, cwd: a, args: ["--project", b] });
  expect(await reached(named)).toBe(await reached(inB));

  const inA = await connect({ env, cwd: a });
  expect(await reached(inA)).toBe(serverOfA.url);
  await serverOfA.stop("SIGKILL");
  expect(await reached(inA), "nor once its own has gone").not.toBe(await reached(inB));
});

test("outside any project, the only server is joined and named", async ({ serve, connect }) => {
  const [env, a] = [oneComputer(), app()];
  const first = await serve({ env, project: a });
  const notice = `Using the server at ${first.url}, which serves ${a}.`;
  expect(await cli(["info"], { env })).toMatchObject({ status: 0, stderr: `${notice}\n` });
  const agent = await connect({ env });
  expect((await agent.call("sim_info")).texts.at(-1)).toBe(notice);
  expect((await agent.call("sim_info")).text).not.toContain(notice);

  const second = await serve({ env, project: app() });
  const refused = await cli(["info"], { env });
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("ambiguous") });
  for (const { url } of [first, second]) expect(refused.stderr).toContain(url);
  expect(await reached(agent), "an agent stays where it is").toBe(first.url);
  const newcomer = await connect({ env });
  const told = (await newcomer.call("sim_info")).texts.at(-1);
  const own = await reached(newcomer);
  expect([first.url, second.url]).not.toContain(own);
  expect(told).toContain(`Started another server, at ${own}, because 2 servers are running`);
  for (const { url } of [first, second]) expect(told).toContain(url);
});

test("a repository's root reaches its one app, but no copy of itself", async ({ serve }) => {
  const parts = ["", "examples/demo/", "examples/other/", ".worktrees/copy/"];
  const cwd = projectOf(Object.fromEntries(parts.map((it) => [`${it}package.json`, "{}"])));
  const env = oneComputer();
  await serve({ env, cwd, project: ".worktrees/copy" });
  expect((await cli(["status"], { env, cwd })).status).toBe(1);
  const demo = await serve({ env, cwd, project: "examples/demo" });
  expect((await cli(["status"], { env, cwd })).stdout).toContain(demo.url);
  expect((await cli(["status"], { env, cwd: join(cwd, "examples/other") })).status).toBe(1);
  await serve({ env, cwd, project: "examples/other" });
  expect((await cli(["status"], { env, cwd })).stderr).toContain("2 servers");
});

test("a server that mcp started lives while any client uses it", async ({ connect }) => {
  const options = { env: { HOME: temporaryFolder(), PORT: "0" }, cwd: app() };
  const starter = startProduct(["mcp", "--device", (await serveCounterPage()).device], options);
  greet(starter);
  send(starter, toolCall(1, "sim_tap", { label: "+" }));
  await reply(starter, 1);
  const { url, pid } = JSON.parse((await cli(["status", "--json"], options)).stdout);
  const processes = descendants(starter.pid);
  expect(processes.map((it) => it.pid)).toContain(pid);
  const second = await connect(options);
  await second.call("sim_flow", { action: "record" });
  await second.call("sim_tap", { label: "+" });
  const outlastTheGrace = () => new Promise((resolve) => setTimeout(resolve, 4_000));

  await starter.stop("SIGKILL");
  await outlastTheGrace();
  expect((await second.call("sim_snapshot")).text).toContain("Count: 2");
  expect((await second.call("sim_flow", { action: "status" })).text).toContain("tapOn");

  const sockets = ["/", "/bridge"].map((path) => new WebSocket(url.replace("http", "ws") + path));
  await Promise.all(sockets.map((socket) => once(socket, "open")));
  await second.close();
  await outlastTheGrace();
  expect((await cli(["snapshot"], options)).stdout).toContain("Count: 2");

  sockets[0]?.close();
  await expect.poll(() => survivors(processes), "an app's bridge is no client").toEqual([]);
  expect((await cli(["status"], options)).status).toBe(1);
});

test("agents that start together share one server", async ({ connect }) => {
  const options = { env: { ...oneComputer(), AGENT_SIM_TOKEN: "a-long-secret" }, cwd: app() };
  const agents = await Promise.all([1, 2, 3].map(() => connect(options)));
  expect(new Set(await Promise.all(agents.map(reached))).size).toBe(1);
});

test("an agent is told why its server did not start", async ({ connect }) => {
  const agent = await connect({ env: { PORT: new URL((await serveCounterPage()).url).port } });
  expect((await agent.attempt("sim_info")).text).toMatch(/could not start.*already in use/s);
});
