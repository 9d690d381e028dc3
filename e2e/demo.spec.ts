// `demo`, with Expo's real CLI on the web. That CLI opens no simulator on Linux, so for iOS it has
// a stand-in. android.spec.ts has the Android path.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { demoArguments, demoReady, interruptDemo, OFFLINE_EXPO } from "./support/demo.ts";
import { exampleApp, temporaryFolder } from "./support/paths.ts";
import { cli, startProduct } from "./support/product.ts";
import {
  installStandIns,
  patchStandIns,
  simulatorWithout,
  standInDevice,
} from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

/** An app whose Expo CLI runs `script`. */
function appWithExpo(script: string): string {
  const app = temporaryFolder();
  mkdirSync(join(app, "node_modules/expo/bin"), { recursive: true });
  writeFileSync(join(app, "node_modules/expo/bin/cli"), script);
  return app;
}

/** An Expo CLI that serves as Metro does, then runs `opening` if it was asked to open a simulator. */
const expoThat = (opening: string) => `
  const args = process.argv.slice(2);
  require("fs").writeFileSync("arguments", args.join(" "));
  require("http").createServer((_, response) => response.end("packager-status:running"))
    .listen(args[args.indexOf("--port") + 1], "127.0.0.1");
  if (args.includes("--ios")) setTimeout(() => { ${opening} }, 1000);`;

// Asking for `metro` fills the cache that the demo's own Metro reads.
test("with no simulator that it can drive, it says why and uses the web", async ({ metro: _ }) => {
  const standIns = simulatorWithout("axe", "idb_companion");
  patchStandIns(standIns, { devices: { 0: { booted: false } } });
  const args = [...(await demoArguments()), "--project", exampleApp];
  const demo = startProduct(args, { env: { ...standIns.env, ...OFFLINE_EXPO } });
  const env = { SIM_PREVIEW_URL: await demoReady(demo) };
  expect(demo.stderr()).toMatch(/brew install.*\nUsing the web device/);
  expect(standInDevice(standIns).booted).toBe(false);
  expect((await cli(["tap", "--label", "+"], { env })).stdout).toContain("Count: 1");
  await interruptDemo(demo);
});

test("with a simulator, it boots it and has Expo open the app there", async () => {
  const standIns = installStandIns("iphone");
  patchStandIns(standIns, { devices: { 0: { booted: false } } });
  const app = appWithExpo(expoThat('console.log("Logs for your project will appear below.")'));
  const demo = startProduct([...(await demoArguments()), "--project", app], { env: standIns.env });
  const env = { SIM_PREVIEW_URL: await demoReady(demo) };
  expect(readFileSync(join(app, "arguments"), "utf8")).toMatch(/^start --localhost .*--go --ios$/);
  expect(demo.stderr()).toMatch(/Logs for your project.*Connecting to the device/s);
  expect((await cli(["info"], { env })).stdout).toContain('"platform":"ios"');
  await interruptDemo(demo);
});

test("when Expo Go cannot be opened, it uses the web unless the device was chosen", async () => {
  const { env } = installStandIns("iphone");
  const app = appWithExpo(expoThat("process.exit(1)"));
  const args = [...(await demoArguments()), "--project", app];
  const chosen = await cli([...args, "--device", "iPhone 17 Pro"], { env });
  expect(chosen).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining("CLI stopped") });

  const demo = startProduct(args, { env });
  const info = await cli(["info"], { env: { SIM_PREVIEW_URL: await demoReady(demo) } });
  expect(demo.stderr()).toContain("Using the web device");
  expect(info.stdout).toContain('"platform":"web"');
  await interruptDemo(demo);
});

test("it installs nothing in an app of the user's own", async () => {
  const app = temporaryFolder();
  writeFileSync(join(app, "package-lock.json"), "{}");
  const demo = await cli([...(await demoArguments()), "--project", app]);
  expect(demo).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Expo is not installed"),
  });
  expect(readdirSync(app)).toEqual(["package-lock.json"]);
});

test("when Metro fails, so does the demo, with Metro's words", async () => {
  const app = appWithExpo('console.error("no app.json here"); process.exit(7)');
  const demo = await cli([...(await demoArguments()), "--project", app]);
  expect(demo).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining("no app.json") });
});
