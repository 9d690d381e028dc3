// The studio in a real browser: what it loads, how many frames it paints, and how fast a huge tree
// opens and filters.

import { gzipSync } from "node:zlib";
import { chromium, type Page } from "@playwright/test";
import { servePages } from "../e2e/studio/pages.ts";
import { openViewer } from "../e2e/studio/socket.ts";
import { browserLaunchOptions } from "../e2e/support/browser.ts";
import { startServer } from "../e2e/support/product.ts";
import { median, report } from "./support/report.ts";

const STREAM_MS = 5000;
const ROUNDS = 5;

declare global {
  var probe: { received: number; painted: number; commits: number; treeAt: number; rowsAt: number };
}

// As text, because tsx adds helpers to functions that the page does not have.
const PROBE = `
  globalThis.probe = { received: 0, painted: 0, commits: 0, treeAt: 0, rowsAt: 0 };
  __REACT_DEVTOOLS_GLOBAL_HOOK__ = { supportsFiber: true, inject: () => 1, onCommitFiberRoot: () => probe.commits++ };
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...all) { probe.painted++; drawImage.apply(this, all); };
  WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        if (typeof data !== "string") probe.received++;
        else if (data.startsWith('{"type":"elements"')) probe.treeAt ||= performance.now();
      });
    }
  };
  const watcher = new MutationObserver(() => {
    if (!document.querySelector("[role=treeitem]")) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => (probe.rowsAt = performance.now())));
  });
  watcher.observe(document, { childList: true, subtree: true });
`;

async function measureLoad(page: Page, url: string): Promise<void> {
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (it) => it.request().resourceType() === "script" && scripts.push(it.body()));
  await page.goto(url);
  await page.getByRole("button", { name: "Stream: live" }).waitFor();
  page.removeAllListeners("response");
  const bytes = (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  report("First-load JavaScript, gzipped", bytes / 1000, "KB", { atMost: 250 });
}

async function measurePainting(page: Page, socketUrl: string): Promise<void> {
  // The server slows down for a slow studio, so a socket that never lags shows what was on offer.
  const keen = await openViewer(socketUrl);
  keen.socket.on("message", (_, isBinary) => isBinary && keen.send({ type: "painted" }));
  keen.send({ type: "watch", frames: "jpeg" });
  await page.waitForTimeout(1000);
  const count = async () => ({
    ...(await page.evaluate(() => probe)),
    offered: keen.packets.length,
  });
  const before = await count();
  await page.waitForTimeout(STREAM_MS);
  const after = await count();
  keen.socket.close();
  const during = (name: keyof typeof after) => after[name] - before[name];
  const painted = during("painted");
  report("Frames painted", (painted * 1000) / STREAM_MS, "fps");
  report("Frames painted, of those sent", (painted / during("received")) * 100, "%", {
    atLeast: 90,
  });
  report("Frames painted, of those a bare socket gets", (painted / during("offered")) * 100, "%", {
    atLeast: 90,
  });
  report("React commits for each frame", during("commits") / painted, "", { atMost: 0.1 });
}

async function measureTree(page: Page, url: string): Promise<void> {
  const [opening, filtering]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto(url);
    await page.waitForFunction(() => probe.rowsAt, undefined, { timeout: 120_000 });
    opening.push(await page.evaluate(() => probe.rowsAt - probe.treeAt));
    await page.getByRole("searchbox").focus();
    // One that keeps every row, then ever fewer.
    for (const text of ["item", " 9", "999"]) {
      const took = await page.evaluate(async (typed) => {
        const begun = performance.now();
        document.execCommand("insertText", false, typed);
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        return performance.now() - begun;
      }, text);
      filtering.push(took);
    }
    await page.getByRole("treeitem", { name: "Item 9999" }).waitFor();
  }
  report("10,000 elements: from arrival to painted rows", median(opening), "ms", { atMost: 100 });
  report("10,000 elements: slowest search, to painted rows", Math.max(...filtering), "ms", {
    atMost: 100,
  });
}

const pages = await servePages();
const server = await startServer({ device: `web:${pages.origin}/moving` });
const browser = await chromium.launch(browserLaunchOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(PROBE);
  await measureLoad(page, server.url);
  await measurePainting(page, server.socketUrl);
  await page.goto("about:blank");
  await server.act("device", { action: "shutdown" });
  await measureTree(page, `${server.url}/?device=web:${pages.origin}/many`);
} finally {
  await browser.close();
  await server.stop();
  pages.stop();
}
