// `make test-device`: the contract suite, the example's flows and the self-test on a booted device.
// A stage that fails stops only those that need it, so that one run shows all that is wrong.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { binary } from "../support/paths.ts";
import { type Started, start, until } from "../support/process.ts";
import { createApp, launchFlowsInExpoGo } from "./app.ts";
import { startRecorder } from "./recorder.ts";
import { report, type Stage, summary } from "./report.ts";

interface Device {
  id: string;
  name: string;
  platform: "ios" | "android" | "web";
  state: string;
}

/** The route that the product falls back to, which its first choice would leave untried. */
const PLATFORMS = {
  ios: { expoGo: "host.exp.Exponent", fallback: "axe" },
  android: { expoGo: "host.exp.exponent", fallback: "adb" },
};
const STAGE_LIMIT_MS = 30 * 60_000;
const CONTRACT = join(dirname(binary), "examples/contract");

const { values: options } = parseArgs({
  options: {
    device: { type: "string" },
    // Flows look for Metro here, and so does the example's stock check.
    "metro-port": { type: "string", default: "8081" },
    reports: { type: "string", default: join(dirname(binary), "../device-reports") },
    "replace-expo-go": { type: "boolean" },
  },
});
const folder = resolve(options.reports, new Date().toISOString().replace(/:|\.\d+/g, ""));
const metroPort = options["metro-port"];
const recorder = startRecorder();
const env: NodeJS.ProcessEnv = { ...process.env, PATH: recorder.path };
const app = createApp();
const stages: Stage[] = [];
const running = new Set<Started>();
let isInterrupted = false;

function launch(program: string, args: string[]): Started {
  if (isInterrupted) throw new Error("The run was interrupted.");
  const started = start(program, args, { cwd: app, env });
  started.child.stdin.end();
  running.add(started);
  void started.exited.then(() => running.delete(started));
  return started;
}

/** Runs a program to its end, as one stage. Gives what it printed if it passed. */
async function stage(name: string, args: string[], program = binary) {
  console.log(`${name}…`);
  const [began, run] = [Date.now(), launch(program, args)];
  const limit = setTimeout(() => run.stop("SIGKILL"), STAGE_LIMIT_MS);
  const status = await run.exited;
  clearTimeout(limit);
  const ending = status === null ? `It was ended by ${run.child.signalCode}.` : "";
  const output = [run.stdout(), run.stderr(), ending].filter(Boolean).join("\n");
  stages.push({ name, passed: status === 0, seconds: secondsSince(began), output });
  if (status !== 0) console.log(output);
  return status === 0 ? run.stdout() : undefined;
}

const secondsSince = (began: number) => Math.round((Date.now() - began) / 1000);

async function chooseDevice(): Promise<Device> {
  const wanted = options.device;
  if (wanted === "web") return { id: "web", name: "web", platform: "web", state: "booted" };
  const listing = (await stage("Devices", ["devices", "--json"])) ?? '{"devices":[]}';
  const { devices } = JSON.parse(listing) as { devices: Device[] };
  const booted = devices.filter(({ state }) => state === "booted");
  const [device, ...others] = booted.filter((it) => !wanted || [it.id, it.name].includes(wanted));
  if (device && others.length === 0) return device;
  const names = booted.map(({ id, name }) => `${name} (${id})`).join(", ") || "none";
  throw new Error(
    `Boot one simulator or emulator, or name one with ARGS='--device ID'. Booted now: ${names}.`,
  );
}

/** Runs `demo`, as a new user would, for as long as `work` takes. */
async function withDemo(device: Device, work: () => Promise<void>) {
  console.log("Demo…");
  const began = Date.now();
  const demo = launch(binary, [
    ...["demo", "--no-open", "--json", "--port=0", `--metro-port=${metroPort}`],
    ...["--project", app, "--device", device.id],
    ...(options["replace-expo-go"] ? ["--replace-expo-go"] : []),
  ]);
  const entry: Stage = { name: "Demo", passed: false, seconds: 0, output: "" };
  stages.push(entry);
  try {
    const isOver = () => !running.has(demo);
    await until("the demo", () => isOver() || demo.stdout().endsWith("\n"), STAGE_LIMIT_MS);
    entry.seconds = secondsSince(began);
    if (isOver()) return console.log(demo.stderr());
    env.SIM_PREVIEW_URL = JSON.parse(demo.stdout()).url;
    await work();
    entry.passed = !isOver();
  } finally {
    delete env.SIM_PREVIEW_URL;
    await demo.stop("SIGINT");
    entry.output = demo.stderr();
  }
}

async function showScreen(title: string): Promise<void> {
  await stage(`Snapshot of the ${title}`, ["snapshot"]);
  await stage(`Screenshot of the ${title}`, ["screenshot", "-o", join(folder, `${title}.png`)]);
  await stage(`Tree of the ${title}`, ["tree"]);
}

async function onNativeDevice(device: Device, platform: keyof typeof PLATFORMS, tools: string) {
  const { expoGo, fallback } = PLATFORMS[platform];
  const hasFallback = new RegExp(`^ok +${fallback}\\b`, "m").test(tools);
  launchFlowsInExpoGo(app);
  await withDemo(device, async () => {
    const test = (flows: string, path: string) => [
      ...["test", flows, "--device", device.id],
      ...["-e", `EXPO_GO=${expoGo}`, "-e", `LINK=exp://127.0.0.1:${metroPort}${path}`],
    ];
    for (const route of hasFallback ? [[], [fallback]] : [[]]) {
      const title = route.length === 0 ? "best route" : `through ${fallback}`;
      // The suite reads the tree itself, and says more than a flow can about one that is wrong.
      await stage(`Opening the scene, ${title}`, test("open.yaml", "/--/contract-scene"));
      if (route.length === 0) await showScreen("scene");
      await stage(`Contract, ${title}`, [device.id, ...route], CONTRACT);
    }
    await stage("Flows", [...test("flows", ""), "--report", join(folder, "flows")]);
    await showScreen("example");
  });
  // Last, since it leaves the app.
  await stage("Self-test", ["doctor", "--self-test", "--device", device.id]);
}

/** Shows that the scene and this runner are sound, where no simulator is to be had. */
async function onWebDevice(device: Device) {
  await withDemo(device, async () => {
    const site = `web:http://localhost:${metroPort}`;
    await stage("Contract", [`${site}/?contract-scene`], CONTRACT);
    await stage("Flows", ["test", "flows", "--device", site, "--report", join(folder, "flows")]);
    await showScreen("example");
    await stage("Self-test", ["doctor", "--self-test", "--device", site]);
  });
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    isInterrupted = true;
    for (const started of running) void started.stop("SIGINT");
  });
}

mkdirSync(folder, { recursive: true });
try {
  await stage("Tools", ["doctor"]);
  const tools = stages[0]?.output ?? "";
  const device = await chooseDevice();
  if (device.platform === "web") await onWebDevice(device);
  else await onNativeDevice(device, device.platform, tools);
} catch (error) {
  const output = error instanceof Error ? error.message : String(error);
  stages.push({ name: "The rest", passed: false, seconds: 0, output });
  console.log(output);
}
writeFileSync(join(folder, "report.md"), report(stages, recorder.save(join(folder, "calls"))));
console.log(`\n${summary(stages)}\n\nThe report is ${join(folder, "report.md")}`);
process.exitCode = stages.every(({ passed }) => passed) ? 0 : 1;
