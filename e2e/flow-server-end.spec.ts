// What becomes of an unsaved draft and a running flow when their server ends.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { projectOf } from "./flows/project.ts";
import { expect, test } from "./studio/test.ts";
import { type ServedPage, servePage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import { until } from "./support/process.ts";
import { cli, type Server } from "./support/product.ts";

let app: ServedPage;
test.beforeAll(async () => {
  app = await servePage(`<!doctype html><meta name="viewport" content="width=device-width">
    <input type="password" aria-label="Password"> <button>Send</button>`);
});
test.afterAll(() => app.close());

function computer() {
  const env = { HOME: temporaryFolder() };
  return { env, cwd: projectOf({ "package.json": "{}", "src/App.tsx": "" }), device: app.device };
}

function storedFiles({ env }: { env: { HOME: string } }): string[] {
  const entries = readdirSync(env.HOME, { recursive: true, encoding: "utf8" });
  return entries.filter((it) => /drafts.*\.json$/.test(it)).map((it) => join(env.HOME, it));
}

const flow = async (server: Server, action: string, input = {}) =>
  (await server.act("flow", { action, ...input })).text;

test("the project's next server has an unsaved draft again, without its secret", async ({
  serve,
  studio,
}) => {
  const options = computer();
  const first = await serve(options);
  await flow(first, "record");
  await first.act("fill", { label: "Password", text: "QWXZJKV" });
  await first.act("tap", { label: "Send" });
  const yaml = (await flow(first, "status")).replace("recording\n", "");
  const second = await serve({ ...options, cwd: join(options.cwd, "src") });
  const holdsIt = (file: string) => readFileSync(file, "utf8").includes("Send");
  const file = await until("the draft's file", () => storedFiles(options).find(holdsIt));
  expect(await flow(second, "status"), "its server still has it").toBe("not recording");

  await first.stop("SIGKILL");
  expect([file, dirname(file)].map((it) => statSync(it).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(JSON.parse(readFileSync(file, "utf8")).format).toBe(1);
  expect(readFileSync(file, "utf8")).not.toContain("QWXZ");
  const elsewhere = await serve({ ...options, cwd: projectOf({ "package.json": "{}" }) });
  expect(await flow(elsewhere, "status")).toBe("not recording");
  await elsewhere.stop();
  const other = { device: app.device.replace("web:", "web2:") };
  expect(await flow(second, "status", other)).toContain(`draft on device: "${app.device}"`);

  expect(await flow(second, "status")).toContain(`left this unsaved draft\n${yaml}`);
  await expect(flow(second, "record")).rejects.toThrow("steps, from an earlier server");
  await expect(flow(second, "run")).rejects.toThrow("PASSWORD was forgotten");
  expect(await flow(second, "run", { env: ["PASSWORD=QWXZJKV"] })).toContain("passed");
  await studio.open(second.url);
  await studio.button("Record").click();
  await studio.button("Keep it").click();
  await expect(studio.draft).toContainText("Send");

  await flow(second, "save", { path: "a.yaml" });
  expect(readFileSync(join(options.cwd, "src/a.yaml"), "utf8").trimEnd()).toBe(yaml);
  expect(storedFiles(options)).toEqual([]);
});

test("after the last agent quits, the next hears of its draft and its run", async ({ connect }) => {
  const options = { ...computer(), args: ["--device", app.device] };
  const first = await connect(options);
  await first.call("sim_flow", { action: "record" });
  await first.call("sim_tap", { label: "Send" });
  const long = { action: "run", yaml: "- sleep: 600000", waitMs: 100 };
  const run = (await first.call("sim_flow", long)).text.match(/run: "(\w+)"/)?.[1];
  await first.close();
  await until("the run's file", () => storedFiles(options).some((it) => it.includes("runs")));
  expect((await cli(["status"], options)).status).toBe(1);

  const next = await connect(options);
  for (const input of [{ run }, {}]) {
    const { text } = await next.attempt("sim_flow", { action: "wait", ...input });
    expect(text).toMatch(/was stopped when its server ended, at: sleep/);
  }
  expect((await next.call("sim_flow", { action: "status" })).text).toContain("tapOn: Send");
  await next.call("sim_flow", { action: "record", overwrite: true });
  expect(storedFiles(options).filter((it) => !it.includes("runs"))).toEqual([]);
});

test("Ctrl+C tells the terminal and a waiting caller what was stopped and kept", async ({
  serve,
}) => {
  for (const [blocker, said] of [
    [{}, /draft on web:\S+ is kept for the project's next server/],
    [{ ".agent-simulator/drafts": "a file" }, /could not be kept.*tapOn: Send/s],
  ] as const) {
    const options = computer();
    projectOf(blocker, options.env.HOME);
    const server = await serve(options);
    await flow(server, "record");
    await server.act("tap", { label: "Send" });
    const waiting = flow(server, "run", { yaml: "- sleep: 600000" }).catch(String);
    await expect.poll(() => flow(server, "wait", { waitMs: 0 }).catch(String)).toMatch(/at: sleep/);
    expect(await server.stop("SIGINT")).toBe(0);
    for (const text of [await waiting, server.stderr()]) {
      expect(text).toContain("was stopped when its server ended, at: sleep");
    }
    expect(server.stderr()).toMatch(said);
  }
});
