// Each way in which state changes or fails to, in Strict Mode, on React DOM and on Fabric.

import { join } from "node:path";
import { buildSync } from "esbuild";
import { explain, tapAndExplain, under } from "./react/explaining.ts";
import { brief, placeOf, snapshot } from "./react/lines.ts";
import { standInPhone, startSharedProxy } from "./react/native.ts";
import type { Project } from "./react/project.ts";
import { expect, test } from "./react/test.ts";
import { serveCounterPage, servePage } from "./support/page.ts";
import { root } from "./support/paths.ts";
import type { Server } from "./support/product.ts";

const ENTER = 40;
const HEAD =
  '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">';

const lineIn = (project: Project) => (file: string, text: string) =>
  brief(placeOf(project.app, `src/lab/${file}.tsx`, text));

/** `sawMount` says that the inspector is sure to have been there when each hook was first called. */
async function checkLab(server: Server, project: Project, sawMount: boolean): Promise<void> {
  const at = lineIn(project);
  await expect.poll(() => snapshot(server), { timeout: 60_000 }).toContain("Renders.tsx:");

  await test.step("each render is counted once, with its cause", async () => {
    const lines = await tapAndExplain(server, { id: "score" });
    const line = (text: string) => at("Renders", text);
    expect(lines[0]).toMatch(/^tapped e\d+ button "Score"/);
    expect(under("handler", lines)).toEqual([
      `score ${line("function score")}, the onPress of <Button> ${line("onPress={score}")}`,
    ]);
    expect(under("state", lines)).toEqual([
      `Score points (useState ${line("[points,")}): 0 → 1; set at ${line("setPoints(")}`,
      `Score player (useState ${line("[player,")}): .session.token "••••" → "••••"; set at ${line("setPlayer(")}`,
    ]);
    const button = brief(placeOf(project.app, "src/ui/Button.tsx", "function Button"));
    expect(under("render", lines)).toEqual([
      `Score ${line("function Score")} ×1 for its state`,
      // It may or may not dim in the same render.
      expect.stringContaining(`Button ${button} ×1 for prop onPress (a new function)`),
      `Points ${line("function Points")} ×1 for prop points`,
      `Motto ${line("function Motto")} ×1 for its parent Score; it drew nothing new`,
      `Styled ${line("const Styled")} ×1 for prop style (a new object, same data), prop onPick (a new function); it drew nothing new`,
    ]);
    expect(JSON.stringify(await server.act("explain"))).not.toContain("t0ken");
  });

  await test.step("a context is named by its provider", async () => {
    const lines = await tapAndExplain(server, { id: "darken" });
    const line = (text: string) => at("Renders", text);
    expect(under("handler", lines)).toEqual([
      `the onPress of <Button> ${line('setMode("dark")')}, in <ThemeSwitch> ${line("<ThemeSwitch>")}`,
    ]);
    expect(under("state", lines)).toContain(
      `Swatch (2 instances) context Theme ${line("<Theme.Provider")}: .mode "light" → "dark"`,
    );
    expect(under("render", lines)).toContain(
      `Swatch ${line("function Swatch")} ×2 (2 instances) for context Theme`,
    );
  });

  await test.step("a class", async () => {
    const lines = await tapAndExplain(server, { id: "advance" });
    expect(under("handler", lines)).toEqual([
      `this.advance, the onPress of <TouchableOpacity> ${at("Inputs", "<TouchableOpacity")}`,
    ]);
    expect(under("state", lines)).toEqual([
      `Steps this.state: .step 1 → 2; set at ${at("Inputs", "setState")}`,
    ]);
  });

  await test.step("a handler that renders nothing, and one that does not run", async () => {
    const lines = await tapAndExplain(server, { id: "idle" });
    expect(lines.join("\n")).toMatch(/^a handler ran, and (nothing|none of your components) ren/m);
    expect(under("unseen by React", lines)).toEqual([]);

    const { probe } = (
      await server.act<{ probe: object }>("select_by_source", {
        fileName: "Unseen.tsx",
        line: placeOf(project.app, "src/lab/Unseen.tsx", '"locked"').line0Based + 1,
      })
    ).data;
    expect(under("handler", await tapAndExplain(server, probe))).toEqual([
      "no press, change or submit handler ran",
    ]);
  });

  await test.step("state that was mutated, and then copied", async () => {
    expect(under("state", await tapAndExplain(server, { id: "rename" }))).toEqual([
      expect.stringContaining('.name "a" → "ax"'),
    ]);
  });

  await test.step("state that changed behind React's back", async () => {
    const unseen = async (id: string) =>
      under("unseen by React", await tapAndExplain(server, { id }));
    const [tasks, count] = [await unseen("finish"), await unseen("visit")];
    expect(tasks).toEqual([
      expect.stringMatching(/^Tasks .*useState.* was mutated in place: \[1]\.done false → true$/),
    ]);
    expect(count).toEqual([
      expect.stringMatching(/^Silent .*useSyncExternalStore.* told no subscriber: 0 → 1$/),
    ]);
    if (!sawMount) return;
    expect(tasks[0]).toContain(`tasks (useState ${at("Unseen", "[tasks,")})`);
    expect(count[0]).toContain(`count (useSyncExternalStore ${at("Unseen", "const count")})`);
  });

  await test.step("an app at rest", async () => {
    await expect
      .poll(() => explain(server, { durationMs: 200 }))
      .toEqual(["watched for 200 ms", "nothing rendered"]);
  });
}

test("web: handlers, state and renders", async ({ project, serve }) => {
  const bundle = `${project.metro.url}/app/lab.bundle?platform=web&dev=true&hot=false`;
  await (await fetch(bundle)).text();
  const page = await servePage(`${HEAD}<div id="root"></div><script src="${bundle}"></script>`);
  const server = await serve({ device: page.device });
  await expect(explain(server)).rejects.toThrow(/no recent action.*durationMs/s);
  await checkLab(server, project, true);
  const at = lineIn(project);

  await test.step("a long press is no press", async () => {
    await server.act("gesture", { kind: "long-press", id: "darken" });
    const [handler, ...others] = under("handler", await explain(server));
    expect(handler).toContain(`the onLongPress of <Button> ${at("Renders", 'setMode("black")')}`);
    expect(others).toEqual([]);
    // What went stale before this handler is not its doing.
    expect(under("unseen by React", await explain(server))).toEqual([]);
  });

  await test.step("a secure field's text stays out of state, at every stage", async () => {
    await server.act("tap", { id: "entry" });
    for (const text of ["x", "yz"]) await server.act("type", { text });
    const typed = await explain(server);
    expect(under("handler", typed)[0]).toContain(
      `setEntry, the onChangeText of <TextInput> ${at("Inputs", "onChangeText")}`,
    );
    expect(under("state", typed)[0]).toMatch(/^Form entry \(.*\): "••••"( → "••••")+$/);

    await server.act("key", { keycode: ENTER });
    const sent = await explain(server);
    expect(under("handler", sent)[0]).toContain("the onSubmitEditing of <TextInput>");
    expect(under("state", sent)[0]).toContain('undefined → {entry: "••••"}');
  });

  await test.step("a reload is explained from the app's first render", async () => {
    await server.act("app", { action: "reload" });
    const lines = await explain(server);
    expect(under("mounted", lines)[0]).toMatch(/^Button ×7, Swatch ×2, /);
    expect(under("note", lines)).toEqual([]);
  });
  page.close();
});

test("ios: the same through Metro's proxy", async ({ project, launch, serve }) => {
  const proxy = await startSharedProxy();
  const phone = standInPhone("ios");
  const bundle = await project.bundle("lab", "ios", { plugin: false });
  const app = await launch(phone, bundle, { proxyPort: proxy.port });
  const server = await serve({ env: phone.env, args: ["--metro-port", `${proxy.port}`] });
  await checkLab(server, project, false);

  app.reload();
  await expect
    .poll(() => explain(server).then((lines) => under("note", lines).join(), String))
    .toMatch(/Repeat the action/);
  proxy.stop();
});

test("android: the same through the plugin", async ({ project, launch, serve }) => {
  const phone = standInPhone("android");
  await launch(phone, await project.bundle("lab", "android"));
  await checkLab(await serve({ env: { ...phone.env, HOME: project.home } }), project, false);
});

function serveOlderReact(file: string) {
  const [script] = buildSync({
    entryPoints: [join(root, "e2e/fixtures/older-react", file)],
    define: { "process.env.NODE_ENV": '"development"' },
    jsx: "automatic",
    bundle: true,
    write: false,
  }).outputFiles;
  return servePage(`${HEAD}<body><script>${script?.text}</script>`);
}

test("React Navigation's route, and React 18's names without lines", async ({ serve }) => {
  const page = await serveOlderReact("navigation.tsx");
  const server = await serve({ device: page.device });
  await expect.poll(() => snapshot(server)).toMatch(/^.* · Home > Feed · \d+x\d+ portrait\n/);

  const lines = await tapAndExplain(server, { label: "Like" });
  expect(under("handler", lines)).toEqual(["the onClick of <button>, in <Feed>"]);
  expect(under("state", lines)).toEqual(["Feed useState #1: 0 → 1"]);
  expect(under("note", lines)).toEqual([expect.stringContaining("React 19.1 or newer")]);

  const { text } = await server.act("tap", { label: "Read" });
  expect(text.split("\n")).toContain("route: Home > Feed → Home > Post");
  page.close();
});

test("a record that overflows says so, and awkward state is left alone", async ({ serve }) => {
  const page = await serveOlderReact("storm.tsx");
  const server = await serve({ device: page.device });
  const { text } = await server.act("tap", { label: "Swap" });
  expect(text).toContain("Swapped; 0 getters ran");
  expect(text).not.toContain("error");
  const lines = await explain(server);
  expect(under("state", lines).join("\n")).toContain('.text "a" → "b"');
  expect(under("render", lines)).toContain("Awkward ×2 for its state");

  await server.act("tap", { label: "Storm" });
  await server.act("wait", { label: "Calm", timeoutMs: 120_000 });
  expect(under("note", await explain(server))[0]).toContain("The start of this is not on record");
  page.close();
});

test("a page without React says so", async ({ serve }) => {
  const page = await serveCounterPage();
  const server = await serve({ device: page.device });
  await expect(tapAndExplain(server, { label: "+" })).rejects.toThrow("shows no React app");
  await expect(explain(server, { durationMs: 30_001 })).rejects.toThrow("durationMs");
  page.close();
});
