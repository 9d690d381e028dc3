// Android through the whole product, on the stand-ins for `adb` and the emulator.

import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectOf } from "./flows/project.ts";
import { demoArguments, demoReady, OFFLINE_EXPO } from "./support/demo.ts";
import { exampleApp } from "./support/paths.ts";
import { descendants, survivors, until } from "./support/process.ts";
import { cli, startProduct } from "./support/product.ts";
import {
  installStandIns,
  patchStandIns,
  type StandIns,
  standInCalls,
  standInDevice,
} from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";
import { PacketKind, probe, watchMjpeg, watchPackets } from "./support/video.ts";

const UNICODE = "Grüße 你好 👩‍💻";

test("an agent boots an emulator, and drives it over gRPC", async ({ serve, connect }) => {
  const standIns = installStandIns("pixel");
  patchStandIns(standIns, { devices: { 0: { booted: false } } });
  const server = await serve({ env: standIns.env });
  const agent = await connect({ server });
  expect((await agent.call("sim_device", { action: "list" })).text).toContain("avd:Pixel_9");
  await agent.call("sim_device", { action: "boot", device: "Pixel_9" });
  expect((await agent.call("sim_info")).json()).toMatchObject({
    platform: "android",
    routes: { screen: "grpc", input: "grpc", tree: "adb" },
  });

  expect((await agent.call("sim_snapshot")).text).toContain('button "+" #increment');
  const dumps = () => standInCalls(standIns, "automation idle").length;
  const before = dumps();
  expect((await agent.call("sim_tap", { id: "increment" })).text).toContain("Count: 1");
  expect(dumps() - before, "a tap reads the tree once").toBe(1);

  const filled = await agent.call("sim_fill", { id: "name", text: UNICODE, submit: true });
  expect(filled.text).toContain(`Hello, ${UNICODE}!`);
  await agent.call("sim_gesture", { kind: "pinch", x: 0.5, y: 0.5, scale: 2, settle: false });
  expect(standInCalls(standIns, "sendTouch").at(-1)).toContain("up+up");

  const jpegs: Buffer[] = [];
  const viewer = await watchMjpeg(`${server.url}/stream.mjpeg`, (jpeg) => jpegs.push(jpeg));
  await agent.call("sim_device", { action: "rotate", value: "landscape-left" });
  await agent.call("sim_tap", { x: 0.99, y: 0.01 });
  expect(standInDevice(standIns).scene.status).toBe("top-right");
  const { width, height } = await until("a turned frame", () =>
    jpegs
      .slice(-1)
      .map(probe)
      .find((size) => size.width > size.height),
  );
  expect(width / height).toBeCloseTo(916 / 412, 1);
  viewer.close();

  await agent.call("sim_device", { action: "shutdown" });
  expect((await agent.attempt("sim_snapshot")).text).toMatch(/^(device_lost|not_found)/);
});

test("adb alone gives H.264, input, links and logs", async ({ serve }) => {
  const standIns = installStandIns("pixel");
  const server = await serve({ env: standIns.env });
  const info = await server.act<{ advice: string }>("info");
  expect(info.data.advice).toContain("-grpc-use-token");

  const kinds: unknown[] = [];
  const viewer = await watchPackets(`${server.socketUrl}/stream.h264`, (packet) =>
    kinds.push(packet[0]),
  );
  await expect.poll(() => kinds).toContain(PacketKind.key);
  viewer.close();

  const text = `--help 100%s 'a' "b" $(echo hi); `;
  await server.act("fill", { id: "name", text });
  await expect(server.act("type", { text: UNICODE })).rejects.toThrow(/gRPC.*"inputSent":false/);
  await expect(server.act("fill", { id: "name", text: UNICODE })).rejects.toThrow("gRPC");
  expect(standInDevice(standIns).scene.name).toBe(text);

  const url = 'demo://x?a="b c"&d=$(echo hi)';
  const buttons = ["back", "home", "app-switcher"];
  await server.act("app", { action: "open", url, settle: false });
  for (const button of buttons) await server.act("button", { button, settle: false });
  expect(standInDevice(standIns)).toMatchObject({ openedUrls: [url], buttons });

  patchStandIns(standIns, { devices: { 0: { log: ["cart saved"] } } });
  await expect.poll(async () => (await server.act("logs")).text).toContain("cart saved");

  patchStandIns(standIns, { faults: { android: { adbState: "unauthorized" } } });
  await expect(server.act("snapshot")).rejects.toThrow("Allow USB debugging");
  patchStandIns(standIns, { faults: { android: { adbState: null } } });
  await expect.poll(async () => (await server.cli("snapshot")).stdout).toContain("#increment");
});

test("a flow runs on Android", async () => {
  const standIns = installStandIns("pixel");
  const flow = join(standIns.folder, "greet.yaml");
  const steps = ["launchApp", "tapOn: { id: name }", "inputText: Kim", "pressKey: Enter"];
  const lines = [...steps, 'assertVisible: "Hello, Kim!"', "back"].map((step) => `- ${step}`);
  writeFileSync(flow, ["appId: dev.agentsimulator.demo", "---", ...lines].join("\n"));
  const run = await cli(["test", flow], { env: standIns.env });
  expect(run.status, run.stdout + run.stderr).toBe(0);
  expect(standInDevice(standIns).buttons).toEqual(["back"]);
});

async function runFlow(standIns: StandIns, ...steps: string[]) {
  const cwd = projectOf({ "flow.yaml": steps.map((step) => `- ${step}`).join("\n") });
  return cli(["test", "flow.yaml"], { cwd, env: standIns.env });
}

test("a native view's id matches with and without its package", async ({ serve }) => {
  const standIns = installStandIns("pixel");
  const treeFile = join(standIns.folder, "dialog.xml");
  const button = 'class="android.widget.Button" text="OK" enabled="true" clickable="true"';
  const node = `<node ${button} resource-id="android:id/button1" bounds="[100,900][400,1000]"/>`;
  writeFileSync(treeFile, `<hierarchy rotation="0">${node}</hierarchy>`);
  patchStandIns(standIns, { faults: { treeFile } });
  const run = await runFlow(
    standIns,
    "tapOn: { id: android:id/button1 }",
    "tapOn: { id: button1 }",
    "assertNotVisible: { id: com.shop:id/button1 }",
    "extendedWaitUntil: { notVisible: { id: android:id/button1 }, timeout: 1 }",
  );
  expect(run.stdout).toMatch(/✓ assertNotVisible.*\n.*✗ extendedWaitUntil/);
  const server = await serve({ env: standIns.env });
  await server.act("tap", { id: "android:id/button1", settle: false });
  expect(standInDevice(standIns).strokes).toHaveLength(3);
});

test("on Android 14, empty fields go by their placeholders, in whole points", async ({ serve }) => {
  const standIns = installStandIns("pixel");
  const scene = { panel: { width: 1206 / 2.625, height: 2622 / 2.625 }, pixelsPerPoint: 2.625 };
  patchStandIns(standIns, { faults: { android: { apiLevel: 34 } }, devices: { 0: { scene } } });
  const server = await serve({ env: standIns.env });
  const { text } = await server.act("snapshot");
  expect(text).toContain(" 459x999 portrait");
  expect(text).toMatch(/ "Password" #password$/m);
  await server.act("fill", { label: "Your name", text: "Kim" });
  const filled = await server.act("fill", { label: "Password", text: "hunter2" });
  expect(filled.text).not.toContain("hunter2");
  expect(standInDevice(standIns).scene).toMatchObject({ name: "Kim", password: "hunter2" });
});

test("a flow's search allows for trees that take as long as real ones", async () => {
  test.slow();
  const standIns = installStandIns("pixel");
  patchStandIns(standIns, {
    faults: { delay: { "automation idle": 2200 } },
    devices: { 0: { scene: { panel: { width: 412, height: 440 }, pixelsPerPoint: 1 } } },
  });
  const run = await runFlow(standIns, "scrollUntilVisible: { element: Row 40 }");
  expect(run.status, run.stdout + run.stderr).toBe(0);
  expect(standInCalls(standIns, "automation idle").length, "over 20 s of trees").toBeGreaterThan(9);
});

test("demo --device has the real Expo CLI open the app, and shares both ports", async () => {
  const standIns = installStandIns("pixel");
  const apps = { "host.exp.exponent": { name: "Expo Go" } };
  patchStandIns(standIns, { devices: { 0: { booted: false, apps } } });
  const args = [...(await demoArguments()), "--project", exampleApp, "--device", "Pixel_9"];
  for (const part of ["platform-tools", "emulator"])
    symlinkSync("bin", join(standIns.folder, part));
  const env = { ...standIns.env, ...OFFLINE_EXPO, ANDROID_HOME: standIns.folder };
  const demo = startProduct(args, { env });
  const server = new URL(await demoReady(demo));
  const metroPort = args.find((word) => word.startsWith("--metro-port"))?.split("=")[1];
  expect(standInDevice(standIns).openedUrls).toEqual([`exp://127.0.0.1:${metroPort}`]);
  expect(demo.stderr(), "offline, Expo keeps any Expo Go").not.toContain("uninstall");
  for (const port of [server.port, metroPort]) {
    const reversal = `reverse --no-rebind tcp:${port} tcp:${port}`;
    await expect.poll(() => standInCalls(standIns, reversal)).not.toEqual([]);
  }
  const children = descendants(demo.pid);
  expect(await demo.stop("SIGINT")).toBe(0);
  await expect
    .poll(() => survivors(children).map(({ command }) => command), "only the emulator stays")
    .toEqual([expect.stringContaining("emulator -avd Pixel_9")]);
  patchStandIns(standIns, { devices: { 0: { booted: false } } });
});
