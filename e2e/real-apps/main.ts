// `make real-apps`: runs Ignite's own Maestro flows, and measures how many controls of Ignite's
// app and of `e2e/real-app` name the line where the screen uses them.
//
// ARGS=lines or ARGS=flows does one part. ARGS=serve only runs Ignite's app, until interrupted;
// AGENT_SIM_IGNITE_URL then names it.

import { join } from "node:path";
import { brief } from "../react/lines.ts";
import { type Metro, metroAt } from "../support/metro.ts";
import { cli, type Server, startServer } from "../support/product.ts";
import { sharedRealApp } from "../support/real-app.ts";
import { IGNITE_APP_ID, igniteFolder, startIgnite } from "./ignite.ts";
import { judgeOf } from "./judge.ts";
import { type Tour, tourIgnite, tourRealApp } from "./tours.ts";

const TARGET = 0.95;

async function flowsPass(ignite: Metro): Promise<boolean> {
  const flows = join(igniteFolder, ".maestro/flows");
  const args = ["test", flows, "--device", ignite.device, "-e", `MAESTRO_APP_ID=${IGNITE_APP_ID}`];
  const { status, stdout, stderr } = await cli(args, { cwd: igniteFolder });
  console.log(stdout + stderr);
  return status === 0;
}

async function linesHold(
  name: string,
  app: Metro,
  tour: (server: Server, url: string) => Promise<Tour>,
): Promise<boolean> {
  const server = await startServer({ device: app.device });
  const { sources, controls } = await tour(server, app.url).finally(server.stop);
  const judge = judgeOf(sources);
  const judged = controls.map((control) => ({ ...control, ...judge(control) }));
  const distinct = [...new Map(judged.map((it) => [it.identity, it])).values()];
  const wrong = distinct.filter(({ isRight }) => !isRight);
  const right = distinct.length - wrong.length;
  const share = `${((100 * right) / distinct.length).toFixed(1)}%`;
  console.log(
    `${name}: ${right} of ${distinct.length} distinct controls name their line (${share})`,
  );
  for (const { type, words, line } of wrong) {
    console.log(`  ${type} "${words[0] ?? ""}" ${line ? brief(line) : "has no line"}`);
  }
  return right >= TARGET * distinct.length;
}

async function check(part: string | undefined): Promise<boolean> {
  const outcomes: boolean[] = [];
  const url = process.env.AGENT_SIM_IGNITE_URL;
  const ignite = url ? metroAt(url, async () => {}) : await startIgnite();
  try {
    if (part !== "lines") outcomes.push(await flowsPass(ignite));
    if (part !== "flows") outcomes.push(await linesHold("Ignite", ignite, tourIgnite));
  } finally {
    await ignite.stop();
  }
  if (part !== "flows") {
    const app = await sharedRealApp();
    outcomes.push(await linesHold("e2e/real-app", app, tourRealApp).finally(app.stop));
  }
  return outcomes.every(Boolean);
}

const [part, port] = process.argv.slice(2);
if (part === "serve") {
  const ignite = await startIgnite(port ? Number(port) : undefined);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, ignite.stop);
  console.log(`Ignite's app, from ${igniteFolder}, is at ${ignite.url}`);
} else if (part === undefined || part === "lines" || part === "flows") {
  process.exitCode = (await check(part)) ? 0 : 1;
} else {
  throw new Error(`ARGS is lines, flows or serve [PORT], not ${part}`);
}
