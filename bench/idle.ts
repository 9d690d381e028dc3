// What the server costs while nobody uses it, and how soon an MCP host gets its answer.

import { setTimeout as sleep } from "node:timers/promises";
import { stdioAgent } from "../e2e/support/agent.ts";
import { serveCounterPage } from "../e2e/support/page.ts";
import { productEnvironment, type Server, startServer } from "../e2e/support/product.ts";
import { median, report } from "./support/report.ts";
import { cpuSeconds, residentMiB } from "./support/usage.ts";

const IDLE_SECONDS = 10;
const STARTS = 15;

async function measureIdle(name: string, server: Server): Promise<void> {
  await sleep(3000);
  const before = cpuSeconds(server.pid);
  await sleep(IDLE_SECONDS * 1000);
  const percent = ((cpuSeconds(server.pid) - before) / IDLE_SECONDS) * 100;
  report(`Idle memory, ${name}`, residentMiB(server.pid), "MiB", { atMost: 25 });
  report(`Idle CPU, ${name}`, percent, "%", { atMost: 0.5 });
  await server.stop();
}

await measureIdle("no device", await startServer());

const page = await serveCounterPage();
const used = await startServer({ device: page.device });
await used.act("tap", { label: "+" });
await used.act("screenshot");
await measureIdle("web device after use (Chrome not counted)", used);
page.close();

const env = productEnvironment();
const initialised: number[] = [];
const listed: number[] = [];
for (let run = 0; run < STARTS; run++) {
  const begun = performance.now();
  const agent = await stdioAgent({ env });
  initialised.push(performance.now() - begun);
  await agent.client.listTools();
  listed.push(performance.now() - begun);
  await agent.close();
}
report("MCP on stdio, from spawn to initialised (median)", median(initialised), "ms", {
  atMost: 50,
});
report("MCP on stdio, from spawn to tools listed (median)", median(listed), "ms");
