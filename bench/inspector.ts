// The React inspector on the example app: a warm inspect, the cost of the join, and its growth.
//
// The plain tree is that of a still copy of the app's page: the same elements, and no React.

import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { browserLaunchOptions } from "../e2e/support/browser.ts";
import { sharedMetro } from "../e2e/support/metro.ts";
import { servePage } from "../e2e/support/page.ts";
import { until } from "../e2e/support/process.ts";
import { type Server, startServer } from "../e2e/support/product.ts";
import { median, report, timed } from "./support/report.ts";

const WARM_UPS = 5;
const SAMPLES = 60;
/** For the page to handle a tap, which is no part of reading its tree. */
const TAP_MS = 100;
const [FEW_ROWS, MANY_ROWS] = [200, 2_000];

async function sample(measure: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  while (times.length < WARM_UPS + SAMPLES) times.push(await measure());
  return median(times.slice(WARM_UPS));
}

async function stillCopy(url: string): Promise<string> {
  const browser = await chromium.launch(browserLaunchOptions());
  const page = await browser.newPage();
  await page.goto(url);
  await page.getByTestId("increment").waitFor();
  const html = await page.evaluate(() => {
    const rules = Array.from(document.styleSheets).flatMap((sheet) => Array.from(sheet.cssRules));
    const style = document.head.appendChild(document.createElement("style"));
    style.textContent = rules.map((rule) => rule.cssText).join("\n");
    for (const script of document.querySelectorAll("script")) script.remove();
    return `<!doctype html>${document.documentElement.outerHTML}`;
  });
  await browser.close();
  return html;
}

/** Runs `work` once the snapshot shows `sign`. */
async function onPage<T>(url: string, sign: RegExp, work: (server: Server) => Promise<T>) {
  const server = await startServer({ device: `web:${url}` });
  await until(`${sign}`, () =>
    server.act("snapshot").then(
      ({ text }) => sign.test(text),
      () => false,
    ),
  );
  return work(server).finally(server.stop);
}

/** A tap comes before each read, since a screen that has had no input is not read again. */
function treeTime(server: Server): Promise<number> {
  return sample(async () => {
    await server.act("tap", { x: 0.9, y: 0.05, settle: false });
    await sleep(TAP_MS);
    return timed(() => server.act("snapshot"));
  });
}

async function measure(url: string) {
  return onPage(url, /#increment.*\.tsx:\d+/, async (server) => {
    const line = { fileName: "src/home/Counter.tsx", line: 14 };
    const { probe } = (await server.act<{ probe: object }>("select_by_source", line)).data;
    return {
      inspect: await sample(() => timed(() => server.act("inspect", probe))),
      select: await sample(() => timed(() => server.act("select_by_source", line))),
      tree: await treeTime(server),
    };
  });
}

const metro = await sharedMetro();
const few = await measure(`${metro.url}/?rows=${FEW_ROWS}`);
const copy = await servePage(await stillCopy(`${metro.url}/?rows=${FEW_ROWS}`));
const plain = await onPage(copy.url, /#increment/, treeTime);
const many = await measure(`${metro.url}/?rows=${MANY_ROWS}`);
copy.close();
await metro.stop();

report("Warm inspect", few.inspect, "ms", { atMost: 50 });
report("Plain tree", plain, "ms");
report("Joined tree", few.tree, "ms");
report("Joined tree, over the plain tree", few.tree / plain, "times", { atMost: 1.5 });
const names = { inspect: "Inspect", select: "Select by source", tree: "Joined tree" } as const;
for (const key of ["inspect", "select", "tree"] as const) {
  report(`${names[key]}, ${MANY_ROWS} rows`, many[key], "ms");
  const growth = `${names[key]}, growth from ${FEW_ROWS} to ${MANY_ROWS} rows`;
  report(growth, many[key] / few[key], "times", { atMost: MANY_ROWS / FEW_ROWS });
}
