// Flows: how fast many files are checked, and how reliably and fast one flow runs again and again.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sharedMetro } from "../e2e/support/metro.ts";
import { exampleApp, temporaryFolder } from "../e2e/support/paths.ts";
import { start } from "../e2e/support/process.ts";
import { cli } from "../e2e/support/product.ts";
import { median, percentile, report, timed } from "./support/report.ts";

const FILES = 1000;
/** Fewer runs make a quick trial, and miss the target. */
const RUNS = Number(process.env.FLOW_RUNS ?? 50);

/** Thirteen of the twenty are input, and the launch counts as a step. */
const STEPS = [
  "launchApp",
  "tapOn: {id: increment}",
  "tapOn: '+'",
  "assertVisible: 'Count: 2'",
  "tapOn: Your name",
  "inputText: Kimm",
  "eraseText: 1",
  "pressKey: Enter",
  "assertVisible: Hello, Kim!",
  "tapOn: {id: notifications}",
  "assertVisible: Alerts are on",
  "tapOn: About",
  "tapOn: Close",
  "tapOn: Shop",
  "tapOn: {text: Delete, index: 1}",
  "assertNotVisible: Bread",
  "tapOn: Buy now",
  "assertVisible: 'Orders: 1'",
  "tapOn: Save for later",
  "assertVisible: 'Saved: 1'",
];

function folderOf(count: number, text: (number: number) => string): string {
  const folder = temporaryFolder();
  for (let number = 0; number < count; number++) {
    writeFileSync(join(folder, `flow-${number}.yaml`), text(number));
  }
  return folder;
}

async function checking(): Promise<void> {
  const example = (name: string) => readFileSync(join(exampleApp, "flows", name), "utf8");
  const [home, shop] = [example("home.yaml"), example("shop.yaml")];
  const folder = folderOf(FILES - 1, (number) => (number % 2 ? home : shop));
  mkdirSync(join(folder, "subflows"));
  writeFileSync(join(folder, "subflows/greet.yaml"), example("subflows/greet.yaml"));
  const times: number[] = [];
  while (times.length < 5) {
    const took = await timed(async () => {
      const { stdout, stderr } = await cli(["test", "--check", folder]);
      if (!stdout.startsWith(`0 errors in ${FILES} files`)) throw new Error(stdout + stderr);
    });
    times.push(took);
  }
  report(`--check on ${FILES} files, median`, median(times), "ms", { atMost: 1000 });
}

/** Reports how many runs passed, and gives each run's milliseconds a step. */
async function running(device: string, condition: string): Promise<number[]> {
  const flow = `appId: com.example.expodemo\n---\n${STEPS.map((step) => `- ${step}\n`).join("")}`;
  const folder = folderOf(RUNS, () => flow);
  const junit = join(folder, "junit.xml");
  const args = ["test", folder, "--device", device, "--junit", junit];
  const { stdout, stderr } = await cli(args, { cwd: exampleApp });
  const passed = stdout.match(/^✓ flow-\d+ passed/gm)?.length ?? 0;
  if (passed < RUNS) console.error(stdout.replace(/^ *✓ .*\n/gm, "") + stderr);
  report(`runs of ${STEPS.length} steps that passed, ${condition}`, passed, "", { atLeast: 50 });
  const cases = readFileSync(junit, "utf8").matchAll(/<testcase [^>]*time="([\d.]+)"/g);
  return [...cases].map(([, seconds]) => (Number(seconds) * 1000) / STEPS.length);
}

await checking();
const metro = await sharedMetro();
try {
  const idle = await running(metro.device, "idle");
  report("a step, in the median run, idle", median(idle), "ms", { atMost: 250 });
  report("a step, in the slowest run, idle", percentile(idle, 1), "ms");
  const spinner = start(process.execPath, ["--eval", "for (;;);"]);
  const busy = await running(metro.device, "one core busy").finally(() => spinner.stop());
  report("a step, in the median run, one core busy", median(busy), "ms");
} finally {
  await metro.stop();
}
