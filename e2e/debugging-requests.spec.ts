// An agent that knows only a symptom finds its cause in the real-library app's requests, and a suite
// runs without the back end.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "./support/agent.ts";
import { temporaryFolder } from "./support/paths.ts";
import { ACCOUNT, realAppFolder } from "./support/real-app.ts";
import { expect, test } from "./support/test.ts";

/** `refund-form.tsx:13`, for the line that holds `code`. */
function lineOf(file: string, code: string): string {
  const lines = readFileSync(join(realAppFolder, "src", file), "utf8").split("\n");
  return `${file.split("/").pop()}:${lines.findIndex((line) => line.includes(code)) + 1}`;
}

const said = async (agent: Agent, tool: string, input?: object) =>
  (await agent.call(tool, input)).text;

async function signIn(agent: Agent): Promise<void> {
  await agent.call("sim_wait", { label: "Email", timeoutMs: 60_000 });
  await agent.call("sim_fill", { label: "Email", text: ACCOUNT.email });
  await agent.call("sim_fill", { label: "Password", text: ACCOUNT.password });
  await agent.call("sim_tap", { label: "Sign in" });
  await agent.call("sim_wait", { label: "Order 1", timeoutMs: 60_000 });
}

test("three bugs are each found in at most three calls", async ({ realApp, serve, connect }) => {
  const server = await serve({ device: realApp.device, project: realAppFolder });
  const agent = await connect({ server });
  await signIn(agent);
  await agent.call("sim_app", { action: "open", url: `${realApp.url}/returns` });
  await agent.call("sim_wait", { label: "Find Eden", timeoutMs: 60_000 });

  await test.step("a button does nothing", async () => {
    const result = await said(agent, "sim_tap", { label: "Refund order 1" });
    const client = lineOf("lib/api.ts", "await fetch");
    const [, id] = /^(r\d+) POST/m.exec(result) ?? [];
    expect(result).toContain(`${id} POST /refunds 422 {"error":"too old to refund"} ${client}`);
    const whole = await said(agent, "sim_network", { action: "get", id });
    expect(whole).toContain(lineOf("returns/refund-form.tsx", ".catch("));
  });

  await test.step("a refund is of nothing", async () => {
    expect(await said(agent, "sim_tap", { label: "Refund order 7" })).toContain("Refunded 0 cents");
    const [, id] =
      /^(r\d+) POST \/refunds 201 \d+ ms/m.exec(await said(agent, "sim_network")) ?? [];
    const whole = await said(agent, "sim_network", { action: "get", id });
    expect(whole).toContain('request body:\n  {"order":7,"amount":1250}');
    expect(whole).toMatch(/response body:\n.*"cents":0,"ignored":\["amount"\]/);
    expect(whole).toContain(lineOf("returns/refund-form.tsx", "amount: 1250"));
    expect(whole).toContain("authorization: Bearer ••••");
  });

  await test.step("a search finds everyone", async () => {
    expect(await said(agent, "sim_tap", { label: "Find Eden" })).toContain("48 customers");
    const list = await said(agent, "sim_network", { url: "*/customers*" });
    const [, slow, later] =
      /^(r\d+) GET \/customers\?name= 200 .*answered after (r\d+)/m.exec(list) ?? [];
    expect(list).toContain(`${later} GET /customers?name=Eden 200`);
    const whole = await said(agent, "sim_network", { action: "get", id: slow });
    expect(whole).toContain(lineOf("returns/customer-search.tsx", ".then(setFound)"));
  });

  await test.step("code reaches stores, packages and the lines of errors", async () => {
    const run = (code: string) => agent.attempt("sim_eval", { code });
    const session = await run('module("src/account/session.ts").useSession.getState()');
    expect(session.text).toMatch(/^\{restore: \[function restore\].*token: "••••"/);
    expect((await run('localStorage.getItem("token")')).text).toBe('"••••"');
    expect((await run('module("react").version')).text).toMatch(/^"19\./);
    const thrown = await run('await module("lib/api").api("GET", "/nothing")');
    expect(thrown.text).toContain(`Error: not found (${lineOf("lib/api.ts", "throw new Error")})`);
    expect((await run('module("store.ts")')).text).toContain("several modules end like store.ts");
  });
});

test("a HAR file holds no credential, and signs in without the back end", async ({
  realApp,
  serve,
  connect,
}) => {
  const project = temporaryFolder();
  const server = await serve({ device: realApp.device, project });
  const agent = await connect({ server });
  await signIn(agent);
  const letters = await server.act("eval", { code: '[...localStorage.token].join(" ")' });
  const token = letters.text.replace(/[" ]/g, "");
  const path = "flows/shop.har";
  await agent.call("sim_network", { action: "save", path });
  const har = readFileSync(join(project, path), "utf8");
  expect(token).toHaveLength(36);
  for (const secret of [token, ACCOUNT.password, "•"]) expect(har).not.toContain(secret);

  await agent.call("sim_network", { action: "replay", path });
  await agent.call("sim_flow", { action: "run", yaml: "- launchApp: { clearState: true }" });
  await signIn(agent);
  expect(await said(agent, "sim_snapshot")).toContain(`network: replaying ${path}`);
  const list = (await said(agent, "sim_network", { method: "POST" })).split("\n");
  expect(list[1]).toMatch(/POST \/sessions 201 \(stubbed\)/);
  expect(await said(agent, "sim_eval", { code: 'localStorage.token === "REDACTED"' })).toMatch(
    /^true/,
  );
});
