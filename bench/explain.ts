// What recording costs on the real-library app, and how long an explanation reads.
//
// The product cannot turn the record off. So two pages run the inspector, one with the recorders
// emptied, and the extra time on the page's thread is set against the product's own step.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Locator, type Page } from "@playwright/test";
import { build, type Plugin } from "esbuild";
import { browserLaunchOptions } from "../e2e/support/browser.ts";
import { root } from "../e2e/support/paths.ts";
import { startServer } from "../e2e/support/product.ts";
import { sharedRealApp } from "../e2e/support/real-app.ts";
import { median, report, timed } from "./support/report.ts";

const WARM_UPS = 2;
const ROUNDS = 10;
/** Longer than the app's animations. */
const STEP_MS = 600;

/** One round, which ends on the screen where it began. */
const STEPS: [target: object, (page: Page) => Locator][] = [
  [{ label: "checkbox", near: "Order 1" }, (page) => page.getByRole("checkbox").first()],
  [{ label: "Settings" }, (page) => page.getByRole("tab", { name: "Settings" })],
  [{ label: "Orders" }, (page) => page.getByRole("tab", { name: "Orders" })],
  [{ label: "plus" }, (page) => page.getByTestId("fab")],
  [{ label: "close" }, (page) => page.getByTestId("icon-button").last()],
];

const withoutRecord: Plugin = {
  name: "without-record",
  setup(bundler) {
    const names = ["adoptRoot", "recordWork", "watchHooks", "startRecording"];
    names.push("watchNetwork", "watchPromises", "callStack", "errorHere");
    const contents = names.map((name) => `export function ${name}() {}`).join("\n");
    bundler.onLoad(
      { filter: /inspector.(explain.recorder|network.index|call-stack)\.ts$/ },
      () => ({ contents }),
    );
  },
};

/** Gives the function that plays a round, and says how long the page's thread was busy. */
async function open(browser: Browser, url: string, plugins: Plugin[]) {
  const entryPoints = [join(root, "in-app/src/inspector/index.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, plugins });
  const viewport = { width: 402, height: 874 };
  const page = await browser.newPage({ viewport, hasTouch: true, isMobile: true });
  await page.addInitScript(outputFiles[0]?.text ?? "");
  await page.goto(`${url}/sign-in`);
  // The server's HTML takes no taps until React has taken it over.
  await page.waitForFunction(() =>
    Object.keys(document.querySelector("input") ?? {}).some((key) => key.startsWith("__react")),
  );
  await page.getByText("Continue as guest").tap();
  await page.getByText("Order 1", { exact: true }).waitFor();
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  };
  return async () => {
    let total = 0;
    for (const [, find] of STEPS) {
      const box = await find(page).boundingBox();
      if (!box) throw new Error("a step's target is not on the screen");
      const before = await busy();
      await page.touchscreen.tap(box.x + box.width / 2, box.y + box.height / 2);
      await sleep(STEP_MS);
      total += (await busy()) - before;
    }
    return total / STEPS.length;
  };
}

async function threadTimes(url: string): Promise<[recorded: number, plain: number]> {
  const browser = await chromium.launch(browserLaunchOptions());
  const pages = [await open(browser, url, []), await open(browser, url, [withoutRecord])];
  const times = pages.map((): number[] => []);
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    for (const [index, play] of pages.entries()) times[index]?.push(await play());
  }
  await browser.close();
  return times.map((it) => median(it.slice(WARM_UPS))) as [number, number];
}

const app = await sharedRealApp();
const [recorded, plain] = await threadTimes(app.url);

const server = await startServer({ device: `${app.device}/sign-in` });
await server.act("tap", { label: "Continue as guest" });
await server.act("wait", { label: "Order 1", timeoutMs: 60_000 });
const [steps, explains, lengths] = [[], [], []] as [number[], number[], number[]];
for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
  let total = 0;
  for (const [target] of STEPS) {
    total += await timed(() => server.act("tap", target));
    explains.push(await timed(async () => lengths.push((await server.act("explain")).text.length)));
  }
  steps.push(total / STEPS.length);
}
await server.stop();
await app.stop();

const step = median(steps.slice(WARM_UPS));
const added = recorded - plain;
report("A step on the real-library app", step, "ms");
report("The page's thread in a step, with the record", recorded, "ms");
report("The same without it", plain, "ms");
report("Added to a step", (100 * added) / (step - added), "%", { atMost: 10 });
report("An explanation", median(explains), "ms");
report("The longest explanation", Math.max(...lengths), "characters", { atMost: 1_999 });
