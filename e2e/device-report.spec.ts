// `make test-device` on the stand-ins. They show the scene whichever app is opened, so the example's
// flows fail there, at the first element that the scene lacks.

import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { OFFLINE_EXPO } from "./support/demo.ts";
import { binary, root, temporaryFolder } from "./support/paths.ts";
import { type Environment, freePort, start } from "./support/process.ts";
import { productEnvironment } from "./support/product.ts";
import { installStandIns, patchStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

async function testDevice(extra: Environment, ...args: string[]) {
  const reports = temporaryFolder();
  const env = productEnvironment({ ...OFFLINE_EXPO, AGENT_SIM_BIN: binary, ...extra });
  const tools = temporaryFolder();
  symlinkSync("/bin/cp", join(tools, "cp"));
  const options = ["--reports", reports, `--metro-port=${await freePort()}`, ...args];
  const run = start(process.execPath, ["--import", "tsx", "e2e/device/main.ts", ...options], {
    cwd: root,
    env: { ...env, PATH: `${env.PATH}:${tools}` },
  });
  const status = await run.exited;
  expect(run.stdout(), run.stderr()).toContain("The report is");
  const folder = join(reports, readdirSync(reports)[0] ?? "");
  const report = readFileSync(join(folder, "report.md"), "utf8");
  const failed = [...report.matchAll(/^\| (.*) \| FAIL \| \d+ \|$/gm)].map(([, name]) => name);
  return { status, folder, report, failed };
}

const PHONES = [
  { model: "iphone", expoGo: "host.exp.Exponent", dump: "axe describe-ui", holds: "AXUniqueId" },
  { model: "pixel", expoGo: "host.exp.exponent", dump: "uiautomator", holds: "<hierarchy" },
];

for (const { model, expoGo, dump, holds } of PHONES) {
  test(`on the ${model}, every stage runs and the tools' output is kept`, async () => {
    test.slow();
    const standIns = installStandIns(model);
    patchStandIns(standIns, { devices: { 0: { apps: { [expoGo]: { name: "Expo Go" } } } } });
    symlinkSync("bin", join(standIns.folder, "platform-tools"));
    const sdk: Environment = model === "pixel" ? { ANDROID_HOME: standIns.folder } : {};
    const { status, folder, report, failed } = await testDevice({ ...standIns.env, ...sdk });
    expect({ status, failed }, report).toEqual({ status: 1, failed: ["Flows"] });
    expect(report.match(/^pass {2}corners_agree_when_turned$/gm)).toHaveLength(2);
    expect(report).toContain('nothing visible matches {text: "Shop"}');
    expect(report).toContain("self-test: passed");
    expect(existsSync(join(folder, "flows/index.html"))).toBe(true);

    const call = new RegExp(`^(\\d+-\\w+) {2}exit 0 .*${dump}`, "m").exec(report)?.[1];
    const output = join(folder, "calls", `${call}`, "stdout.txt");
    expect(readFileSync(output, "utf8")).toContain(holds);
    expect(readFileSync(join(dirname(output), "exit-code.txt"), "utf8")).toBe("0\n");
  });
}

test("on the web device, where the scene and the example really run, it passes", async () => {
  test.slow();
  const { status, report, failed } = await testDevice({}, "--device", "web");
  expect({ status, failed }, report).toEqual({ status: 0, failed: [] });
  expect(report).toMatch(/✓ Home passed.*✓ Shop passed/s);
});

test("with two devices booted, it asks which", async () => {
  const { status, report } = await testDevice(installStandIns("iphone", "pixel").env);
  expect(report).toMatch(/--device ID.*iPhone 17 Pro.*Pixel_9/);
  expect(status).toBe(1);
});

test("the contract suite goes on after a breach, and reports each", async () => {
  const standIns = installStandIns("pixel");
  patchStandIns(standIns, { faults: { die: ["screencap"] } });
  const contract = join(dirname(binary), "examples/contract");
  const run = start(contract, ["emulator-5554"], { env: productEnvironment(standIns.env) });
  expect(await run.exited).toBe(1);
  expect(run.stdout()).toMatch(/^FAIL {2}screenshots_are_fresh: .*told to crash/m);
  expect(run.stdout()).toMatch(/^FAIL {2}streams_show_changes.*^pass {2}apps_and_logs_answer/ms);
});
