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
}

/** Frames a second for the worst off. */
async function rate(viewers: Frames[]): Promise<number> {
  await sleep(1500);
  for (const viewer of viewers) viewer.count = 0;
  await sleep(SECONDS * 1000);
  return Math.min(...viewers.map(({ count }) => count)) / SECONDS;
}

async function touchToFrame(frames: Frames, touch: (down: boolean) => unknown): Promise<number> {
  await sleep(1500);
  const times = [];
  for (let round = 0; round < TOUCHES; round++) {
    const begun = performance.now();
    const frame = once(frames, "frame", { signal: AbortSignal.timeout(10_000) });
    const sent = touch(true);
    await frame;
    times.push(performance.now() - begun);
    await sent;
    await touch(false);
    // Spreads the touches over the display's 16.7 ms cycle.
    await sleep(100 + ((round * 7) % 17));
  }
  return median(times);
}

async function overRawCdp(): Promise<{ fps: number; touchMs: number }> {
  const browser = await chromium.launch(browserLaunchOptions());
  const phone = { viewport: SCREEN, deviceScaleFactor: 3, isMobile: true, hasTouch: true };
  const page = await browser.newPage(phone);
  const cdp = await page.context().newCDPSession(page);
  const frames = new Frames();
  cdp.on("Page.screencastFrame", ({ data, sessionId }) => {
    cdp.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
    frames.add(Buffer.from(data, "base64"));
  });
  await page.goto(scrollPage.url);
  await cdp.send("Page.startScreencast", { format: "jpeg", quality: 70 });
  const fps = await rate([frames]);
  await page.goto(touchPage.url);
  const touchMs = await touchToFrame(frames, (down) =>
    cdp.send("Input.dispatchTouchEvent", {
      type: down ? "touchStart" : "touchEnd",
      touchPoints: down ? [{ x: SCREEN.width / 2, y: SCREEN.height / 2 }] : [],
    }),
  );
  await browser.close();
  return { fps, touchMs };
}

const raw = await overRawCdp();
const server = await startServer({ device: scrollPage.device });
const watch = (frames: Frames) => watchMjpeg(`${server.url}/stream.mjpeg`, frames.add);

const first = new Frames();
await watch(first);
const alone = await rate([first]);

const crowd = Array.from({ length: VIEWERS - 2 }, () => new Frames());
const viewers = await Promise.all([new Frames(), ...crowd].map(watch));
viewers[0]?.pause();
const crowded = await rate([first, ...crowd]);
for (const viewer of viewers) viewer.close();

await server.act("app", { action: "open", url: touchPage.url });
const socket = new WebSocket(server.socketUrl);
await once(socket, "open");
const touchMs = await touchToFrame(first, (down) =>
  socket.send(JSON.stringify({ type: "touch", action: down ? "down" : "up", x: 0.5, y: 0.5 })),
);
socket.terminate();

await sleep(1500);
const captureMs = await timed(() =>
  Promise.all([
    once(first, "frame", { signal: AbortSignal.timeout(10_000) }),
    setCapture(server, { scale: 0.25 }),
  ]),
);
await server.stop();

report("Frames while scrolling, raw CDP", raw.fps, "fps");
report("Share that one viewer gets", (100 * alone) / raw.fps, "%", { atLeast: 95 });
report("Least share among 20 viewers, one not reading", (100 * crowded) / raw.fps, "%", {
  atLeast: 90,
});
report("Touch to changed frame, raw CDP (median)", raw.touchMs, "ms");
report("Touch to changed frame, through the server (median)", touchMs, "ms");
report("Touch to changed frame, server over raw CDP", touchMs / raw.touchMs, "x", { atMost: 1.2 });
report("setCapture to a new picture on the same URL", captureMs, "ms", { atMost: 500 });
