// Whether the record of requests stays bounded, and what following one costs the app.

import { listen } from "../e2e/support/http.ts";
import { startServer } from "../e2e/support/product.ts";
import { report } from "./support/report.ts";
import { residentMiB } from "./support/usage.ts";

const BATCH = 100;
const REQUESTS = 10_000;
/** By then the record is full. */
const FILLING = 2_000;
const BODY = JSON.stringify({ text: "x".repeat(1_000_000) });

const site = await listen(({ url }, response) => {
  const isPage = url === "/";
  response.setHeader("content-type", isPage ? "text/html" : "application/json");
  response.end(isPage ? "<p>Requests" : url === "/large" ? BODY : "{}");
});
const server = await startServer({ device: `web:${site.url}` });

/** Gives the time for one, in the page. */
async function request(path: string): Promise<number> {
  const code = `const begun = performance.now();
    for (let count = 0; count < ${BATCH}; count++) await (await fetch("${path}")).text();
    (performance.now() - begun) / ${BATCH}`;
  const { data } = await server.act<{ value: string }>("eval", { code, timeoutMs: 60_000 });
  return Number(data.value);
}

report("A small request, followed", await request("/small"), "ms");
const memory: number[] = [];
let time = 0;
for (let count = 0; count < REQUESTS; count += BATCH) {
  time = await request("/large");
  memory.push(residentMiB(server.pid));
}
const { text } = await server.act("network");
await server.stop();
site.stop();

const peak = (from: number, to: number) => Math.max(...memory.slice(from / BATCH, to / BATCH));
const [early, late] = [peak(0, FILLING), peak(REQUESTS - FILLING, REQUESTS)];
const recorded = Number(/^r(\d+) .*$(?!\n)/m.exec(text)?.[1]) - BATCH;
report("A request with a 1 MB body, followed", time, "ms");
report("Of those, recorded", recorded, "", { atLeast: REQUESTS });
report("The server's memory, at most, in the first 2,000", early, "MiB");
report("The same in the last 2,000", late, "MiB");
report("Growth between them", late / early, "times", { atMost: 1.1 });
