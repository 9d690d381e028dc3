// The command line: actions as subcommands, exit statuses, `devices` and `doctor`.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { serveCounterPage, servePage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import { cli } from "./support/product.ts";
import { installStandIns, simulatorWithout } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

test("actions are subcommands of the server that is running", async ({ serve }) => {
  const HOME = temporaryFolder();
  await serve({ device: (await serveCounterPage()).device, env: { HOME } });
  // A proxy must not come between a command and its local server.
  const env = { HOME, HTTP_PROXY: (await servePage("a proxy")).url };
  const run = (...args: string[]) => cli(args, { env });

  expect((await run("tap", "--label", "+")).stdout).toContain("Count: 1");
  expect((await run("tap-by-label", "+", "--settle=false")).status).toBe(0);
  expect((await run("tap_by_label", "--label", "Your name")).status).toBe(0);
  await run("type", "--", "--help $(x) ");
  await run("type", "--text", "-Grüße");
  const tree = JSON.parse((await run("tree", "--flat", "--json")).stdout);
  expect(tree.data).toContainEqual(expect.objectContaining({ value: "--help $(x) -Grüße" }));
  const swiped = await run("swipe", "0.5", "0.8", "0.5", "0.2", "--duration-ms", "60");
  expect(swiped.stdout).toContain("in 60ms");

  expect((await run("screenshot", "-o", "screen.jpg")).stdout).toContain("screen.jpg");
  expect(readFileSync(join(HOME, "screen.jpg")).toString("hex", 0, 2)).toBe("ffd8");
  await run("screenshot", "-o", "screen.PNG");
  expect(readFileSync(join(HOME, "screen.PNG")).toString("latin1", 1, 4)).toBe("PNG");
  const gif = await run("screenshot", "-o", "screen.gif");
  expect([gif.status, gif.stderr]).toEqual([2, expect.stringContaining(".png or .jpg")]);
  expect((await run("screenshot", "-o", "screen.jpg", "--format", "png")).status).toBe(2);
  expect((await run("screenshot", "-o", "absent/screen.jpg")).stderr).toContain("could not save");

  const stale = await run("tap", "--ref", "e9999");
  expect(stale).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining("next:") });
  const outside = await run("tap", "--x", "-1", "--y", "0", "--json");
  expect([outside.status, JSON.parse(outside.stdout).error.code]).toEqual([2, "invalid"]);
});

test("wrong usage exits with 2, and a failure with 1", async () => {
  const serve = ["serve", "--no-open", "--port", "0"];
  const stranger = { SIM_PREVIEW_URL: (await servePage("<p>another program")).url };
  for (const [args, env, status, words] of [
    [["snapshoot"], {}, 2, "snapshot"],
    [["swipe", "0.5"], {}, 2, "required"],
    [["button", "eject"], {}, 2, "home"],
    [["tap", "--x", "NaN"], {}, 2, "not a number"],
    [[...serve, "--project", "absent"], {}, 2, "not a folder"],
    [serve, { SP_FPS: "fast" }, 2, "SP_FPS"],
    [serve, { SP_BACKEND: "usb" }, 2, "axe, idb, adb, grpc"],
    [["snapshot"], { SIM_PREVIEW_URL: "3200" }, 2, "http://"],
    [["snapshot"], {}, 1, "agent-simulator serve"],
    [["snapshot"], stranger, 1, "not an agent-simulator server"],
  ] as const) {
    const expected = { status, stdout: "", stderr: expect.stringContaining(words) };
    expect(await cli([...args], { env }), args.join(" ")).toEqual(expected);
  }
});

test("bash completes actions and their flags", async () => {
  const { stdout: script } = await cli(["completions", "bash"]);
  function complete(...words: string[]): string {
    const press = `COMP_WORDS=(agent-simulator ${words.join(" ")}); COMP_CWORD=${words.length}
      $(complete -p agent-simulator | grep -o '_agent[^ ]*') agent-simulator ${words.at(-1)}
      echo -n "$COMPREPLY"`;
    return execFileSync("bash", { input: script + press, encoding: "utf8" });
  }
  expect(complete("swi")).toBe("swipe");
  expect(complete("swipe", "--dur")).toBe("--duration-ms");
  expect(complete("tap-by-label", "--ty")).toBe("--type");
});

test("devices lists what the back ends see, with no server", async () => {
  const { env } = installStandIns("iphone", "ipad");
  const { devices } = JSON.parse((await cli(["devices", "--json"], { env })).stdout);
  expect(devices).toHaveLength(2);
  const { stdout } = await cli(["devices"], { env });
  for (const { id } of devices) expect(stdout).toContain(id);
});

test("doctor checks every tool, and gives a fix for each that is wanting", async () => {
  const standIns = simulatorWithout("axe");
  const metro = await servePage("packager-status:running");
  const doctor = ["doctor", "--metro-port", new URL(metro.url).port];
  const report = await cli([...doctor, "--json"], { env: standIns.env });
  const checks: { name: string; status: string; fix: string | null }[] = JSON.parse(
    report.stdout,
  ).checks;
  const statuses = Object.fromEntries(checks.map((it) => [it.name.toLowerCase(), it.status]));
  expect(statuses).toMatchObject({
    ...{ xcode: "ok", axe: "missing", idb_companion: "ok", adb: "missing" },
    ...{ chrome: "ok", ffmpeg: "ok", node: "ok", metro: "ok" },
  });
  expect(checks.filter(({ status, fix }) => status !== "ok" && !fix)).toEqual([]);
  expect(report.status).toBe(0);

  const bare = await cli(doctor, { env: { CHROME_PATH: join(temporaryFolder(), "absent") } });
  expect(bare).toMatchObject({ status: 1, stdout: expect.stringMatching(/fix:.*CHROME_PATH/) });
});
