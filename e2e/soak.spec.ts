// Eight clients tap and twenty viewers watch, on three devices, while things break. `make soak`
// runs the full form.

import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../bench/support/report.ts";
import { residentMiB } from "../bench/support/usage.ts";
import { Children } from "./soak/children.ts";
import { keepTapping, type Transport } from "./soak/clients.ts";
import { type Setup, startSetup } from "./soak/setup.ts";
import { TapLog } from "./soak/tap-log.ts";
import { type Kind, Viewer } from "./soak/viewers.ts";
import { until } from "./support/process.ts";
import type { Server } from "./support/product.ts";
import { test as base, expect } from "./support/test.ts";

const IS_FULL = process.env.AGENT_SIM_SOAK === "full";
const ACTIONS = IS_FULL ? 10_000 : 300;
/** The longer hang of each round outlasts every deadline, so the server must end it. */
const HANGS_MS = IS_FULL ? [1000, 45_000, 1000, 1000] : [500];
const TRANSPORTS: Transport[] = ["mcp on stdio", "http", "mcp over http"];
const VIEWER_KINDS: Kind[] = ["studio", "studio with h264", "mjpeg", "studio", "frozen"];
const CAPTURES = [
  { fps: 2, quality: 45, scale: 0.25, mode: "mjpeg" },
  { fps: 30, quality: 80, scale: 0.33, mode: "simstream" },
  { fps: 10, quality: 65, scale: 0.2, mode: "mjpeg" },
];
const SPARE_DESCRIPTORS = 8;

const CHROME = /--remote-debugging/;
const RENDERER = /--type=renderer(?!.*top-chrome-webui)/;
const COMPANION = /idb_companion .*--udid/;
const SIZE_QUERY = /adb .*wm size/;

const test = base.extend<{ setup: Setup }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  setup: async ({}, use, info) => {
    const setup = await startSetup();
    await use(setup);
    await setup.close();
    if (info.status !== info.expectedStatus) console.error(setup.server.stderr().slice(-4000));
  },
});

/** It also earns a new companion, after the last one was given up for failing twice. */
async function reboot(server: Server, device: string): Promise<void> {
  await server.act("device", { action: "shutdown", device });
  await server.act("device", { action: "boot", device });
}

function faultsToInject(setup: Setup, children: Children): (() => Promise<unknown>)[] {
  return HANGS_MS.flatMap((hangMs) => [
    () => children.kill(COMPANION),
    () => children.kill(/adb .*logcat/),
    () => children.kill(CHROME),
    () => children.kill(/adb .*wait-for-disconnect/),
    () => setup.restartMetro(),
    async () => {
      // Left alone, this call is over in a few milliseconds, too soon to be found and stopped.
      setup.delayCalls("wm size", 600);
      await Promise.all([CHROME, COMPANION, SIZE_QUERY].map((it) => children.hang(it, hangMs)));
      setup.delayCalls("wm size", 0);
    },
    () => children.kill(RENDERER),
    () => reboot(setup.server, setup.devices[2].id),
  ]);
}

/** Every device answers, the app has its source lines, and a change reaches every viewer. */
async function expectWorking({ server, devices }: Setup, viewers: Viewer[]): Promise<void> {
  const [web] = devices;
  await expect(() => server.act("app", { action: "reload", device: web.id })).toPass();
  const snapshot = async () => (await server.act("snapshot", { device: web.id })).text;
  await expect.poll(snapshot).toMatch(/#increment.* \w+\.tsx:\d+/);
  for (const viewer of viewers) viewer.received = 0;
  const starved = async () => {
    for (const { id: device, kind } of devices) {
      const input = kind === "web" ? { action: "reload" } : { button: "home" };
      await server.act(kind === "web" ? "app" : "button", { ...input, device });
    }
    const waiting = viewers.filter(({ kind, received }) => kind !== "frozen" && received === 0);
    return waiting.map(({ kind, device }) => `${kind} on ${device.kind}`);
  };
  await expect.poll(starved, { timeout: 60_000 }).toEqual([]);
}

test("nothing is lost, repeated, reordered or leaked", async ({ setup }) => {
  test.setTimeout(IS_FULL ? 1_800_000 : 600_000);
  const { server, devices } = setup;
  const nth = <Item>(items: Item[], index: number) => items[index % items.length] as Item;
  const children = new Children(server.pid);
  const viewers = Array.from(
    { length: 20 },
    (_, at) => new Viewer(server, nth(devices, at), nth(VIEWER_KINDS, at)),
  );
  await expectWorking(setup, viewers);
  const descriptorsBefore = children.descriptors();

  const done = () => devices.reduce((sum, { tapLog }) => sum + tapLog.count("done"), 0);
  let isRunning = true;
  const memory: number[] = [];
  async function stir(): Promise<void> {
    for (let tick = 0; isRunning; tick++) {
      await sleep(1000);
      nth(viewers, tick).setCapture(nth(CAPTURES, Math.floor(tick / devices.length)));
      nth(viewers, tick + 7).reconnect();
      memory.push(residentMiB(server.pid));
      children.list();
      await setup.collect();
    }
  }
  async function disturb(): Promise<void> {
    const planned = faultsToInject(setup, children);
    for (const [index, trouble] of [...planned, async () => {}].entries()) {
      const due = (ACTIONS * (index + 1)) / (planned.length + 1);
      await until(`${due} actions`, () => done() >= due || sleep(200, false), 240_000);
      await test.step(`trouble ${index + 1}, after ${done()} actions`, trouble);
    }
  }
  const clients = Array.from({ length: 8 }, (_, at) => {
    const transport = nth(TRANSPORTS, at + Math.floor(at / devices.length));
    const client = { name: `${transport} ${at}`, transport, device: nth(devices, at) };
    return keepTapping(server, client, () => isRunning);
  });
  await Promise.all([...clients, stir(), disturb().finally(() => (isRunning = false))]);
  await setup.collect();

  for (const { kind, tapLog } of devices) {
    const [taps, ...failed] = (["done", "refused", "maybe"] as const).map((it) => tapLog.count(it));
    console.log(`${kind}: ${taps} taps done, ${failed[0]} refused, ${failed[1]} in doubt`);
    expect.soft(tapLog.discrepancies(), kind).toEqual([]);
    expect.soft(taps, `${kind} had its share`).toBeGreaterThan(ACTIONS / 30);
  }
  await expectWorking(setup, viewers);
  await expect
    .poll(() => children.descriptors())
    .toBeLessThanOrEqual(descriptorsBefore + SPARE_DESCRIPTORS);

  const quarter = (index: number) =>
    median(memory.slice((memory.length * index) / 4, (memory.length * (index + 1)) / 4));
  const quarters = [0, 1, 2, 3].map((index) => Math.round(quarter(index)));
  console.log(`descriptors: ${descriptorsBefore}, then ${children.descriptors()}`);
  console.log(`resident MiB by quarter: ${quarters.join(", ")}`);
  // The short form ends before caches and the allocator have reached their working size.
  if (IS_FULL) expect.soft(quarter(3)).toBeLessThan(quarter(1) * 1.15);

  await expect.poll(() => children.orphans()).toEqual([]);
  for (const viewer of viewers) viewer.close();
  await server.stop("SIGKILL");
  await expect.poll(() => children.orphans()).toEqual([]);
  expect(server.stderr()).not.toContain("panicked");
});

test("the tap log notices each kind of fault", () => {
  const tapLog = new TapLog();
  const sent = (outcome: "done" | "refused") => Object.assign(tapLog.next("a"), { outcome });
  const [first, second, refused] = [sent("done"), sent("done"), sent("refused"), sent("done")];
  for (const tap of [second, first, first, refused]) tapLog.noteArrival(tap);
  const faults = tapLog.discrepancies().map((line) => line.split(":")[0]);
  expect(faults).toEqual(["reordered", "repeated", "arrived although refused", "lost"]);
});
