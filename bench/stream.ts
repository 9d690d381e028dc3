// The web device through the server, against the same pages over raw CDP in the same run.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { WebSocket } from "ws";
import { browserLaunchOptions } from "../e2e/support/browser.ts";
import { servePage } from "../e2e/support/page.ts";
import { startServer } from "../e2e/support/product.ts";
import { setCapture, watchMjpeg } from "../e2e/support/video.ts";
import { median, report, timed } from "./support/report.ts";

const SECONDS = 8;
const TOUCHES = 60;
const VIEWERS = 20;
const SCREEN = { width: 402, height: 874 };

const scrolling = () => setInterval(() => scrollTo(0, (performance.now() / 2) % 40_000), 4);
const flashing = () => addEventListener("touchstart", () => document.body.classList.toggle("dark"));

const rows = Array.from({ length: 1000 }, (_, row) => `<p>Row ${row} of a long list of things</p>`);
const listWith = (script: () => unknown) =>
  servePage(`<meta name="viewport" content="width=device-width">
    <style>body { font: 18px/26px sans-serif } .dark { background: #89a }</style>
    <body>${rows.join("")}<script>(${script})()</script>`);
const [scrollPage, touchPage] = await Promise.all([listWith(scrolling), listWith(flashing)]);

/** Counts the frames that differ from the one before. */
class Frames extends EventTarget {
  count = 0;
  private last: Buffer = Buffer.alloc(0);

  add = (jpeg: Buffer): void => {
    if (jpeg.equals(this.last)) return;
    this.last = jpeg;
    this.count++;
    this.dispatchEvent(new Event("frame"));
  };

  next(): Promise<unknown> {
    return once(this, "frame", { signal: AbortSignal.timeout(10_000) });
  }
}

/** Frames a second for the worst off. */
async function rate(viewers: Frames[]): Promise<number> {
  await sleep(1500);
  for (const viewer of viewers) viewer.count = 0;
  await sleep(SECONDS * 1000);
  return Math.min(...viewers.map(({ count }) => count)) / SECONDS;
}

interface Screen {
  frames: Frames;
  touch(down: boolean): unknown;
}

async function touchToFrame({ frames, touch }: Screen, round: number): Promise<number> {
  const begun = performance.now();
  const frame = frames.next();
  const sent = touch(true);
  await frame;
  const took = performance.now() - begun;
  await sent;
  await touch(false);
  // Spreads the touches over the display's 16.7 ms cycle.
  await sleep(50 + ((round * 7) % 17));
  return took;
}

const browser = await chromium.launch(browserLaunchOptions());
const phone = { viewport: SCREEN, deviceScaleFactor: 3, isMobile: true, hasTouch: true };
const page = await browser.newPage(phone);
const cdp = await page.context().newCDPSession(page);
const raw: Screen = {
  frames: new Frames(),
  touch: (down) =>
    cdp.send("Input.dispatchTouchEvent", {
      type: down ? "touchStart" : "touchEnd",
      touchPoints: down ? [{ x: SCREEN.width / 2, y: SCREEN.height / 2 }] : [],
    }),
};
cdp.on("Page.screencastFrame", ({ data, sessionId }) => {
  // The browser may be closing.
  cdp.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
  raw.frames.add(Buffer.from(data, "base64"));
});
await page.goto(scrollPage.url);
await cdp.send("Page.startScreencast", { format: "jpeg", quality: 70 });
const rawFps = await rate([raw.frames]);
await page.goto(touchPage.url);

const server = await startServer({ device: scrollPage.device });
const socket = new WebSocket(server.socketUrl);
await once(socket, "open");
const served: Screen = {
  frames: new Frames(),
  touch: (down) =>
    socket.send(JSON.stringify({ type: "touch", action: down ? "down" : "up", x: 0.5, y: 0.5 })),
};
const watch = (frames: Frames) => watchMjpeg(`${server.url}/stream.mjpeg`, frames.add);
await watch(served.frames);
const alone = await rate([served.frames]);

const crowd = Array.from({ length: VIEWERS - 2 }, () => new Frames());
const viewers = await Promise.all([new Frames(), ...crowd].map(watch));
viewers[0]?.pause();
const crowded = await rate([served.frames, ...crowd]);
for (const viewer of viewers) viewer.close();

await server.act("app", { action: "open", url: touchPage.url });
await sleep(1500);
// In turn, so that whatever else the machine is doing slows both alike.
const [rawTimes, servedTimes]: [number[], number[]] = [[], []];
for (let round = 0; round < TOUCHES; round++) {
  rawTimes.push(await touchToFrame(raw, round));
  servedTimes.push(await touchToFrame(served, round));
}
const [rawMs, servedMs] = [median(rawTimes), median(servedTimes)];

await sleep(1500);
const captureMs = await timed(() =>
  Promise.all([served.frames.next(), setCapture(server, { scale: 0.25 })]),
);
socket.terminate();
await Promise.all([server.stop(), browser.close()]);

report("Frames while scrolling, raw CDP", rawFps, "fps");
report("Share that one viewer gets", (100 * alone) / rawFps, "%", { atLeast: 95 });
report("Least share among 20 viewers, one not reading", (100 * crowded) / rawFps, "%", {
  atLeast: 90,
});
report("Touch to changed frame, raw CDP (median)", rawMs, "ms");
report("Touch to changed frame, through the server (median)", servedMs, "ms");
report("Touch to changed frame, server over raw CDP", servedMs / rawMs, "x", { atMost: 1.2 });
report("setCapture to a new picture on the same URL", captureMs, "ms", { atMost: 500 });
