// One Maestro flow serves iOS and Android: each takes what applies to it, as Maestro's drivers do.

import { projectOf } from "./flows/project.ts";
import { cli } from "./support/product.ts";
import { installStandIns, standInDevice } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

const APP = "dev.agentsimulator.demo";

async function passing(model: string, steps: string) {
  const standIns = installStandIns(model);
  const cwd = projectOf({ "flow.yaml": `appId: ${APP}\n---\n${steps}` });
  const run = await cli(["test", "flow.yaml"], { cwd, env: standIns.env });
  expect(run.status, run.stdout + run.stderr).toBe(0);
  return { output: run.stdout, device: standInDevice(standIns) };
}

const PERMISSIONS = `
- launchApp:
    permissions:
      notifications: allow
      location: always
      medialibrary: deny
      userTracking: deny
      microphone: allow
      android.permission.BODY_SENSORS: allow
`;

test("iOS takes its part of a shared list of permissions", async () => {
  const { output, device } = await passing("iphone", PERMISSIONS);
  expect(device.settings).toMatchObject({
    [`privacy ${APP} location-always`]: "grant",
    [`privacy ${APP} media-library`]: "revoke",
    [`privacy ${APP} microphone`]: "grant",
  });
  expect(output).toMatch(/ignored: .*BODY_SENSORS/);
});

test("Android takes its part of a shared list of permissions", async () => {
  const { output, device } = await passing("pixel", PERMISSIONS);
  expect(device.settings).toMatchObject({
    [`${APP} ACCESS_BACKGROUND_LOCATION`]: "grant",
    [`${APP} READ_MEDIA_IMAGES`]: "revoke",
    [`${APP} BODY_SENSORS`]: "grant",
  });
  expect(output).toMatch(/ignored: .*userTracking/);
  expect(output).toMatch(/ignored: .*does not request the microphone/);
});

test("iOS passes over Back and airplane mode, and says so", async () => {
  const steps = "- back\n- pressKey: Back\n- setAirplaneMode: enabled\n- toggleAirplaneMode";
  const { output } = await passing("iphone", steps);
  expect(output.match(/ignored: iOS has no back button/g)).toHaveLength(2);
  expect(output.match(/ignored: .*no airplane mode/g)).toHaveLength(2);
});

for (const [model, swipeFrom] of [
  ["iphone", 0.9],
  ["pixel", 0.5],
] as const) {
  test(`an absent app is stopped and cleared with a note, on the ${model}`, async () => {
    const steps = "- stopApp: com.absent\n- killApp: com.absent\n- clearState: com.absent";
    const { output } = await passing(model, steps);
    expect(output.match(/ignored: com.absent is not installed/g)).toHaveLength(3);
  });

  test(`a swipe up begins at ${swipeFrom} of the ${model}'s height`, async () => {
    const { device } = await passing(model, "- swipe: { direction: UP }");
    const [stroke] = device.strokes;
    expect(Number(stroke?.from.y) / Number(stroke?.to.y)).toBeCloseTo(swipeFrom / 0.1, 0);
  });
}

test("launch arguments keep their types on Android", async () => {
  const values = `{ a: true, b: "true", c: -4, d: 5000000000, e: 4.0, f: 007, g: "\${1 + 1}" }`;
  const { device } = await passing("pixel", `- launchApp: { arguments: ${values} }`);
  expect(device.apps[APP]?.arguments.join(" ")).toBe(
    "--ez a true --es b true --ei c -4 --el d 5000000000 --ed e 4.0 --es f 007 --es g 2",
  );
});

test("a position is in pixels on Android, and in points on iOS", async () => {
  const beyond = async (model: string) => {
    const cwd = projectOf({ "flow.yaml": "- tapOn: { point: '700, 1500' }" });
    return cli(["test", "flow.yaml"], { cwd, env: installStandIns(model).env });
  };
  expect((await beyond("iphone")).stdout).toContain("(700, 1500) is outside the 402x874 screen");
  expect((await beyond("pixel")).status).toBe(0);
});
