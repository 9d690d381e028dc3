// `doctor --self-test` passes on sound devices, and fails on each kind of silent fault.

import { servePage } from "./support/page.ts";
import { cli } from "./support/product.ts";
import { installStandIns, patchStandIns } from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

interface Report {
  checks: { name: string; verdict: string; detail: string }[];
}

async function selfTest(kind: string, faults: object) {
  const standIns = installStandIns(kind);
  patchStandIns(standIns, { faults });
  const { status, stdout } = await cli(["doctor", "--self-test", "--json"], { env: standIns.env });
  const { checks } = JSON.parse(stdout) as Report;
  const notPassed = checks.filter(({ verdict }) => verdict !== "pass");
  return { status, problems: notPassed.map(({ name, detail }) => `${name}: ${detail}`) };
}

const outcome = (status: number, ...problems: RegExp[]) => ({
  status,
  problems: problems.map((problem) => expect.stringMatching(problem)),
});

// The runs mostly wait for the screen, so they share a test.
test("it exits 0 on sound devices, and 1 with the cause on faulty ones", async () => {
  test.slow();
  const { device } = await servePage("Some app");
  const [web, iphone, pixel, deaf, frozen, swapped, stuck] = await Promise.all([
    cli(["doctor", "--self-test", "--device", device]),
    selfTest("iphone", {}),
    selfTest("pixel", {}),
    selfTest("iphone", { ignoreInput: true }),
    selfTest("iphone", { freezeVideo: true }),
    selfTest("iphone", { swapLandscapes: true }),
    selfTest("iphone", { ios: { portraitOnly: true } }),
  ]);
  expect(web.stdout).toContain("self-test: passed");
  expect(web.stdout).toMatch(/video \(stills\) +\| pass +\| \d+ fps during a drag; \d+ ms/);
  expect(web.stdout.match(/\| pass /g)).toHaveLength(12);
  expect(web.stdout).toMatch(/Host: \w+ \d.*\| Tool .*\| node +\|/s);
  expect(web.status).toBe(0);
  expect(iphone).toEqual(outcome(0));
  expect(pixel).toEqual(outcome(0, /^paste: .*needs the emulator's gRPC/));
  expect(deaf).toEqual(outcome(1, /^tap: .*did not change.*--backend axe/, /^the rest/));
  expect(frozen).toEqual(outcome(1, /^video \(H.264\).*frozen/, /^video \(stills\).*frozen/));
  expect(swapped).toEqual(outcome(1, /^landscape-left.*swapped/, /^landscape-right.*swapped/));
  expect(stuck).toEqual(outcome(1, /^landscape-left.*stayed/, /^landscape-right.*stayed/));
});
