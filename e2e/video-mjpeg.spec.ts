// Capture settings and the MJPEG stream, on real Chromium and on both routes to an iPhone.

import { servePage } from "./support/page.ts";
import type { Server, ServerOptions } from "./support/product.ts";
import { installStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";
import { alike, probe, screenshot, setCapture, thumbnails, watchMjpeg } from "./support/video.ts";

const FLUID = { fps: 60, quality: 70, scale: 0.33 };
const BALANCED = { fps: 3, quality: 55, scale: 0.33 };
const SWITCH = `<meta name="viewport" content="width=device-width">
  <button onclick="document.body.style.background = 'teal'">+</button>`;

interface Route {
  options(): ServerOptions | Promise<ServerOptions>;
  preset: object;
  bestMode: string;
  nativeWidth: number;
}

const iphone = (backend: string) => () => ({
  env: installStandIns("iphone").env,
  args: ["--backend", backend],
});
const web = async () => ({ device: (await servePage(SWITCH)).device });
const routes: Record<string, Route> = {
  web: { options: web, preset: FLUID, bestMode: "mjpeg", nativeWidth: 1206 },
  idb: { options: iphone("idb"), preset: FLUID, bestMode: "simstream", nativeWidth: 804 },
  axe: { options: iphone("axe"), preset: BALANCED, bestMode: "mjpeg", nativeWidth: 804 },
};

const config = async (server: Server) => (await fetch(`${server.url}/api/config`)).json();

async function watch(url: string) {
  const jpegs: Buffer[] = [];
  await watchMjpeg(url, (jpeg) => jpegs.push(jpeg));
  return {
    jpegs,
    width: () => jpegs.slice(-1).map(probe)[0]?.width,
    shows: (truth?: Buffer) => alike(jpegs.slice(-1).flatMap(thumbnails)[0], truth),
  };
}

for (const [name, { options, preset, bestMode, nativeWidth }] of Object.entries(routes)) {
  test(`on ${name}, one URL shows each change once and follows setCapture`, async ({ serve }) => {
    const server = await serve(await options());
    const { capture, mjpegUrl } = await config(server);
    expect(capture).toEqual({ ...preset, mode: bestMode });

    const viewer = await watch(mjpegUrl);
    await expect.poll(() => viewer.jpegs.length).toBeGreaterThan(0);
    await setCapture(server, { fps: 30, scale: 0.25, mode: "bgra" });
    await expect.poll(viewer.width).toBeCloseTo(nativeWidth / 4, -0.5);
    expect(await config(server)).toMatchObject({
      mjpegUrl,
      streamKind: bestMode,
      requestedMode: "bgra",
      capture: { fps: 30, scale: 0.25, mode: bestMode },
    });

    await server.act("tap_by_label", { label: "+" });
    const truth = await screenshot(server);
    expect(alike(viewer.jpegs.slice(0, 1).flatMap(thumbnails)[0], truth)).toBe(false);
    await expect.poll(() => viewer.shows(truth)).toBe(true);

    const late = await watch(mjpegUrl);
    await expect.poll(() => late.shows(truth)).toBe(true);
    const repeats = viewer.jpegs.filter((jpeg, at) => viewer.jpegs[at - 1]?.equals(jpeg));
    expect(repeats).toHaveLength(0);
  });
}

test("the SP_ variables shape the stream from its first picture", async ({ serve }) => {
  async function firstPicture(SP_QUALITY: string) {
    const variables = { SP_FPS: "5", SP_QUALITY, SP_SCALE: "0.5", SP_CAPTURE: "mjpeg" };
    const server = await serve({ env: { ...installStandIns("iphone").env, ...variables } });
    const { capture, streamUrl } = await config(server);
    expect(capture).toEqual({ fps: 5, quality: Number(SP_QUALITY), scale: 0.5, mode: "mjpeg" });
    const viewer = await watch(streamUrl);
    await expect.poll(viewer.width).toBe(402);
    return viewer.jpegs[0]?.length ?? 0;
  }
  const [coarse, fine] = await Promise.all([firstPicture("10"), firstPicture("95")]);
  expect(coarse).toBeLessThan(fine);
});
