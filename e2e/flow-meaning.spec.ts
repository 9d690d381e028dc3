// Hooks, subflows, conditions and loops have Maestro's meaning.

import { join } from "node:path";
import { projectOf, type Ran } from "./flows/project.ts";
import { temporaryFolder } from "./support/paths.ts";
import { type Server, startServer } from "./support/product.ts";
import {
  installStandIns,
  patchStandIns,
  type StandIns,
  standInDevice,
} from "./support/stand-ins.ts";
import { expect, test } from "./support/test.ts";

let project: string;
let standIns: StandIns;
let server: Server;

test.beforeAll(async () => {
  [project, standIns] = [temporaryFolder(), installStandIns("iphone")];
  server = await startServer({ env: standIns.env, project });
});
test.afterAll(() => server.stop());

const attempt = (input: object) => server.act<Ran>("flow", { action: "run", ...input });
const opened = () => standInDevice(standIns).openedUrls;

async function statuses(yaml: string, env: string[] = []): Promise<string> {
  const { steps } = (await attempt({ yaml, env })).data;
  return steps.map(({ status }) => status).join(" ");
}

test("a header's env wins, a subflow's ends with it, and its hooks run", async () => {
  const inner = `
env: { B: inner }
onFlowStart: [evalScript: "\${output.seen = [A, B, C]}"]
onFlowComplete: [evalScript: "\${output.seen.push('end')}"]
---
- evalScript: \${output.seen.push('body')}`;
  projectOf({ "sub/inner.yaml": inner }, project);
  const yaml = `
env: { A: header }
---
- runFlow: { file: sub/inner.yaml, env: { B: caller, C: caller } }
- assertTrue: \${output.seen.join() == 'header,inner,caller,body,end'}
- assertTrue: \${B == 'given' && C === undefined}`;
  expect(await statuses(yaml, ["A=given", "B=given"])).toBe(Array(6).fill("passed").join(" "));
});

test("every key of a condition must hold", async () => {
  const yaml = `
- runFlow: { when: { platform: Android }, commands: [assertTrue: false] }
- runFlow: { when: { platform: iOS, true: "\${UNSET}" }, commands: [assertTrue: false] }
- runFlow: { when: { platform: ios, visible: Hold, notVisible: Nope }, commands: [sleep: 0] }`;
  expect(await statuses(yaml)).toBe("skipped skipped passed passed");
});

test("repeat stops at its count or its condition, and retry after four attempts", async () => {
  await attempt({
    yaml: `
- evalScript: \${output.n = 0}
- repeat: { times: 9, while: { true: "\${output.n < 3}" }, commands: [evalScript: "\${output.n++}"] }
- repeat: { times: "\${output.n}", commands: [evalScript: "\${output.n++}"] }
- retry: { commands: [assertTrue: "\${++output.n == 8}"] }
- retry: { maxRetries: 9, optional: true, commands: [assertTrue: "\${++output.n < 0}"] }
- assertTrue: \${output.n == 12}`,
  });
  const once = `- retry: { commands: [assertTrue: '\${(output.n = (output.n ?? 0) + 1) == 3}'] }`;
  await expect(attempt({ yaml: once })).rejects.toThrow("the condition is false");
});

test("optional forgives the app, but not a broken script", async () => {
  const yaml = `
- extendedWaitUntil: { visible: { text: Nope, optional: true }, timeout: 0 }
- extendedWaitUntil: { notVisible: Hold, timeout: 0, optional: true }
- sleep: 0`;
  expect(await statuses(yaml)).toBe("warned warned passed");
  const broken = `- evalScript: { script: '\${output.a.b}', optional: true }`;
  await expect(attempt({ yaml: broken })).rejects.toThrow("threw");
});

test("onFlowComplete runs after a failure or a timeout, and later steps do not", async () => {
  const flow = (header: string, step: string, name: string) =>
    `${header}\nonFlowComplete: [assertTrue: { condition: false, optional: true }, openLink: "demo://${name}"]\n---\n- ${step}\n- openLink: demo://late`;
  const failing = flow("", "assertTrue: false", "failed");
  await expect(attempt({ yaml: failing })).rejects.toThrow("draft.yaml:4:3");
  const slow = flow("timeout: 50", "sleep: 600000", "cut");
  await expect(attempt({ yaml: slow })).rejects.toThrow("past its limit of 50 ms");
  expect(opened()).toEqual(["demo://failed", "demo://cut"]);
});

test("retry does not outlive the flow's timeout", async () => {
  const yaml = `
timeout: 3000
---
- retry: { maxRetries: 3, optional: true, commands: [openLink: "demo://try", sleep: 600000] }`;
  const before = opened().length;
  await expect(attempt({ yaml })).rejects.toThrow("past its limit");
  expect(opened().slice(before)).toEqual(["demo://try"]);
});

test("the deepest flow that is allowed runs, and one level more is refused", async () => {
  const files: Record<string, string> = { "deep/32.yaml": "- assertTrue: true" };
  files["deep/31.yaml"] = "- runFlow: 32.yaml";
  for (let n = 0; n < 31; n++) {
    files[`deep/${n}.yaml`] = `- retry: { commands: [runFlow: ${n + 1}.yaml] }`;
  }
  projectOf(files, project);
  expect((await attempt({ path: "deep/0.yaml" })).data.steps).toHaveLength(64);
  await expect(attempt({ yaml: "- runFlow: deep/0.yaml" })).rejects.toThrow(/more than \d+ deep/);
});

test("a secret stays hidden even where the flow repeats it", async () => {
  const yaml = `
- tapOn: { id: password }
- inputText: \${SECRET}
- extendedWaitUntil: { visible: "Welcome, \${SECRET} \${encodeURIComponent(SECRET)} \${SECRET.replace(' ', '+')} \${'-'.repeat(72) + SECRET}", timeout: 0 }`;
  const failure = await attempt({ yaml, env: ["SECRET=hunter 2&"] }).catch(String);
  expect(failure).toMatch(/Welcome, •••• •••• •••• -+••••…/);
  expect(failure).not.toContain("hunt");
});

test("a swipe from an element begins at its middle, or at the given point of it", async () => {
  await attempt({
    yaml: `
- swipe: { from: { id: list }, direction: DOWN }
- swipe: { from: { id: list, point: "10%, 50%" }, direction: DOWN }
- swipe: { from: { id: list, point: "90%, 50%" }, direction: DOWN }`,
  });
  // The list reaches from 66 to 336 points across.
  const across = standInDevice(standIns)
    .strokes.slice(-3)
    .map(({ from, to }) => [from.x, to.x].map(Math.round));
  expect(across).toEqual([201, 93, 309].map((x) => [x, x]));
});

test("text is typed once, whatever the field makes of it", async () => {
  patchStandIns(standIns, { faults: { dropKeystroke: 1 } });
  await attempt({
    yaml: `
- tapOn: { id: name }
- inputText: abcd
- assertVisible: { id: name, text: "[a-d]{3}" }
- eraseText: all
- assertNotVisible: { id: name, text: "[a-d]+" }`,
  });
});

test("a wait counts from the end of a block that interacted", async () => {
  const yaml = `
- runFlow: { commands: [sleep: 0, extendedWaitUntil: { visible: No, timeout: 400, optional: true }] }
- extendedWaitUntil: { visible: No, timeout: 400, optional: true }`;
  expect((await attempt({ yaml })).data.steps.at(-1)?.durationMs).toBeGreaterThan(350);
});

test("text beyond the limit is refused before any of it is typed", async () => {
  const yaml = `- inputText: ${"a".repeat(10_001)}`;
  await expect(attempt({ yaml })).rejects.toThrow(/10,?000.*"inputSent":false/);
});

test("a caller reaches only the project's files", async () => {
  const outside = join(projectOf({ "other.yaml": "- sleep: 0" }), "other.yaml");
  for (const input of [
    { path: outside },
    { yaml: `- runFlow: ${outside}` },
    { yaml: "- takeScreenshot: ../shot" },
    { action: "save", path: "../new.yaml", yaml: "- sleep: 0" },
  ]) {
    await expect(attempt(input)).rejects.toThrow("outside the project");
  }
});
