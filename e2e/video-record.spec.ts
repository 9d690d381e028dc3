// The record action on every kind of device, read back with ffprobe and played in Chromium.

import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { servePage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import { descendants, survivors } from "./support/process.ts";
import type { ServerOptions } from "./support/product.ts";
import { installStandIns, patchStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";
import { alike, probe, thumbnails } from "./support/video.ts";

interface Saved {
  path: string;
  seconds: number;
  download: string;
}

const halves = `<html style="height: 100%; background: linear-gradient(teal 50%, gold 0)">`;
const standIn = (kind: string, backend: string) => () => {
  const standIns = installStandIns(kind);
  // Only an emulator that is booted from here announces its gRPC port.
  patchStandIns(standIns, { devices: { 0: { booted: backend !== "grpc" } } });
  return { env: standIns.env, args: ["--backend", backend] };
};
const devices: Record<string, () => ServerOptions | Promise<ServerOptions>> = {
  web: async () => ({ device: (await servePage(halves)).device }),
  idb: standIn("iphone", "idb"),
  axe: standIn("iphone", "axe"),
  adb: standIn("pixel", "adb"),
  grpc: standIn("pixel", "grpc"),
};

/** Whether the file, finished or not, plays and ends on another picture than it began with. */
function showsChange(path: string): boolean {
  if (!readFileSync(path).includes("mdat")) return false;
  const frames = thumbnails(path);
  return frames.length > 1 && !alike(frames[0], frames.at(-1));
}

for (const [name, options] of Object.entries(devices)) {
  test(`a recording on ${name} shows what happened, for as long as it took`, async ({ serve }) => {
    const project = temporaryFolder();
    const path = join(project, "videos/my clip.mp4");
    const server = await serve({ ...(await options()), project });
    if (name === "grpc") await server.act("device", { action: "boot", device: "Pixel_9" });
    await server.act("record", { action: "start", path: "videos/my clip.mp4" });
    const began = performance.now();
    await server.act("device", { action: "rotate", value: "landscape-left" });
    await expect.poll(() => showsChange(path)).toBe(true);
    const atLeast = (performance.now() - began) / 1000;
    const { data } = await server.act<Saved>("record", { action: "stop" });

    expect(data).toMatchObject({ path, recording: false, cutShort: null });
    expect(data.seconds).toBeGreaterThanOrEqual(atLeast);
    expect(probe(path).codec_name).toBe("h264");
    expect(Math.abs(Number(probe(path).duration) - data.seconds)).toBeLessThan(0.15);
    const downloaded = await (await fetch(server.url + data.download)).arrayBuffer();
    expect(readFileSync(path).equals(Buffer.from(downloaded))).toBe(true);
  });
}

for (const signal of ["SIGINT", "SIGKILL"] as const) {
  test(`a recording still plays in a browser after ${signal}`, async ({ serve, page }) => {
    const server = await serve({
      env: { ...installStandIns("iphone").env, TMPDIR: temporaryFolder() },
    });
    const { path } = (await server.act<Saved>("record", { action: "start" })).data;
    await server.act("tap_by_label", { label: "+" });
    await expect.poll(() => showsChange(path)).toBe(true);
    const children = descendants(server.pid);
    await server.stop(signal);
    await expect.poll(() => survivors(children)).toEqual([]);

    expect(showsChange(path)).toBe(true);
    await page.goto(pathToFileURL(path).href);
    const video = page.locator("video");
    await video.evaluate((element: HTMLVideoElement) => {
      element.playbackRate = 8;
      return element.play();
    });
    await expect(video).toHaveJSProperty("ended", true);
    await expect(video).toHaveJSProperty("videoWidth", probe(path).width);
  });
}

test("mistakes are refused, and nothing is written or replaced", async ({ serve }) => {
  const [project, outside] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(project, "kept.mp4"), "precious");
  symlinkSync(outside, join(project, "link"));
  const server = await serve({ env: installStandIns("iphone").env, project });
  const start = (path: string) => server.act("record", { action: "start", path });

  await expect(server.act("record", { action: "stop" })).rejects.toThrow("nothing is being");
  expect((await fetch(`${server.url}/api/recording.mp4`)).status).toBe(404);
  for (const path of [join(outside, "a.mp4"), "link/new/a.mp4", "../a.mp4", "new/../../a.mp4"]) {
    await expect(start(path)).rejects.toThrow("outside");
  }
  await expect(start("notes.txt")).rejects.toThrow(".mp4");
  await expect(start("kept.mp4")).rejects.toThrow("exists");
  expect(readFileSync(join(project, "kept.mp4"), "utf8")).toBe("precious");
  expect(readdirSync(outside)).toEqual([]);

  await start("first.mp4");
  await expect(start("second.mp4")).rejects.toThrow("already recording");
  expect(existsSync(join(project, "second.mp4"))).toBe(false);

  await server.act("device", { action: "shutdown" });
  expect((await server.cli("record", "stop")).stdout).toContain("first.mp4");
  expect(probe(join(project, "first.mp4")).codec_name).toBe("h264");
});
