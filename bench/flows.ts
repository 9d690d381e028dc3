// Flows: how fast many files are checked, and how reliably and fast one flow runs again and again.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Metro, sharedMetro } from "../e2e/support/metro.ts";
import { exampleApp, temporaryFolder } from "../e2e/support/paths.ts";
import { start } from "../e2e/support/process.ts";
import { cli } from "../e2e/support/product.ts";
import { ACCOUNT, realAppFolder, sharedRealApp } from "../e2e/support/real-app.ts";
import { median, percentile, report, type Target, timed } from "./support/report.ts";

const FILES = 1000;
/** Fewer runs make a quick trial, and miss the target. */
const RUNS = Number(process.env.FLOW_RUNS ?? 50);
const PARTS = (process.env.FLOW_PARTS ?? "check,example,real").split(",");

interface App {
  device: string;
  folder: string;
  steps: string[];
}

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

/** Sign-in, a list's second page, a sheet, a dialog, a stub and a form. */
const REAL_APP_STEPS = [
  "launchApp: {clearState: true}",
  "tapOn: Email",
  `inputText: ${ACCOUNT.email}`,
  "tapOn: Password",
  `inputText: ${ACCOUNT.password}`,
  "tapOn: {id: sign-in}",
  "assertVisible: Order 1",
  `assertRequest: {url: '*/sessions', status: 201, body: {email: ${ACCOUNT.email}}}`,
  "scrollUntilVisible: {element: Order 40}",
  "assertRequest: '*/orders?from=25*'",
  "tapOn: {text: Details, near: Order 40}",
  "assertVisible: Summary of Order 40",
  "tapOn: Receipt",
  "tapOn: Done",
  "assertNotVisible: Summary of Order 40",
  "tapOn: {text: 'icon:trash', near: Order 40}",
  "tapOn: Delete",
  "assertNotVisible: Order 40",
  "assertRequest: {url: '*/orders/40', method: DELETE, status: 200, times: 1}",
  "stubRequest: {url: '*/orders', method: POST, status: 503, body: {error: closed}, times: 1}",
  "tapOn: 'icon:plus'",
  "tapOn: Customer",
  "inputText: Kim Sample",
  "tapOn: Zip code",
  "inputText: '10115'",
  "tapOn: Place order",
  "assertVisible: Could not place the order",
  "tapOn: Place order",
  "assertVisible: Placed Order 201",
  "assertRequest: {url: '*/orders', status: 201, body: {customer: Kim Sample, zip: 10115}}",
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
async function running(app: App, condition: string): Promise<number[]> {
  const steps = app.steps.map((step) => `- ${step}\n`).join("");
  const folder = folderOf(RUNS, () => `appId: com.example.app\n---\n${steps}`);
  const junit = join(folder, "junit.xml");
  const args = ["test", folder, "--device", app.device, "--junit", junit];
  const { stdout, stderr } = await cli(args, { cwd: app.folder });
  const passed = stdout.match(/^✓ flow-\d+ passed/gm)?.length ?? 0;
  if (passed < RUNS) console.error(stdout.replace(/^ *✓ .*\n/gm, "") + stderr);
  const name = `runs of ${app.steps.length} steps that passed, ${condition}`;
  report(name, passed, "", { atLeast: 50 });
  const cases = readFileSync(junit, "utf8").matchAll(/<testcase [^>]*time="([\d.]+)"/g);
  return [...cases].map(([, seconds]) => (Number(seconds) * 1000) / app.steps.length);
}

async function measuring(metro: Metro, folder: string, steps: string[], target?: Target) {
  const app = { device: metro.device, folder, steps };
  try {
    const idle = await running(app, "idle");
    report("a step, in the median run, idle", median(idle), "ms", target);
    report("a step, in the slowest run, idle", percentile(idle, 1), "ms");
    const spinner = start(process.execPath, ["--eval", "for (;;);"]);
    const busy = await running(app, "one core busy").finally(() => spinner.stop());
    report("a step, in the median run, one core busy", median(busy), "ms");
  } finally {
    await metro.stop();
  }
}

if (PARTS.includes("check")) await checking();
if (PARTS.includes("example")) {
  await measuring(await sharedMetro(), exampleApp, STEPS, { atMost: 250 });
}
if (PARTS.includes("real")) await measuring(await sharedRealApp(), realAppFolder, REAL_APP_STEPS);
