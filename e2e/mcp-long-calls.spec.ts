// Calls that outlast a host's patience.

import { httpAgent } from "./support/agent.ts";
import { temporaryFolder } from "./support/paths.ts";
import { installStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

const ENDLESS = { action: "run", yaml: "- sleep: 600000" };
const handleIn = (text: string) => /run: "(\w+)"/.exec(text)?.[1];

test("a long call sends progress, and a cancelled flow keeps its result", async ({
  serve,
  connect,
}) => {
  const server = await serve({ env: installStandIns("pixel").env, project: temporaryFolder() });
  await server.act("snapshot");
  for (const agent of [await connect({ server }), await httpAgent(server)]) {
    const [giveUp, progress] = [new AbortController(), [] as number[]];
    const running = agent.client.callTool({ name: "sim_flow", arguments: ENDLESS }, undefined, {
      signal: giveUp.signal,
      onprogress: (news) => progress.push(news.progress) === 3 && giveUp.abort("enough"),
    });
    await expect(running).rejects.toThrow("enough");
    expect(progress).toEqual([...new Set(progress)].toSorted((a, b) => a - b));
    const { text } = await agent.attempt("sim_flow", { action: "wait" });
    expect(text).toMatch(/sleep 600000: the run was interrupted/);
    await agent.close();
  }
});

test("a long flow answers with a handle, by which it is awaited or stopped", async ({
  serve,
  connect,
}) => {
  const server = await serve({ env: installStandIns("pixel").env, project: temporaryFolder() });
  const agent = await connect({ server });
  const yaml = "- extendedWaitUntil: { visible: 'Count: 1', timeout: 600000 }";
  const first = await agent.call("sim_flow", { action: "run", yaml, waitMs: 0 });
  expect(first.text).toContain("is still running");
  const run = handleIn(first.text);
  expect(handleIn((await agent.attempt("sim_flow", ENDLESS)).text), "one at a time").toBe(run);
  await agent.call("sim_flow", { action: "wait", run, waitMs: 0 });
  await agent.attempt("sim_flow", { action: "cancel", run });

  const short = await agent.call("sim_flow", { action: "run", yaml: "- sleep: 3000", waitMs: 0 });
  const later = await connect({ server });
  const verdict = await later.call("sim_flow", { action: "wait", run: handleIn(short.text) });
  expect(verdict.text).toContain("passed: 1 steps");
  expect((await later.attempt("sim_flow", { action: "wait", run })).text).toContain("interrupted");
  expect((await later.attempt("sim_flow", { action: "wait", run: "f0" })).text).toContain("no run");

  const unasked = await agent.call("sim_flow", ENDLESS);
  expect(unasked.text, "MCP sets a limit by itself").toMatch(/still running.*sleep 600000/);
});
