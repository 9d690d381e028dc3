// What React adds to the web device's tree, on an app built with Paper, FlashList and Expo Router.

import { brief, inspect, lineWith, placeOf, snapshot } from "./react/lines.ts";
import { refOf } from "./support/driving.ts";
import type { Metro } from "./support/metro.ts";
import { type Server, startServer } from "./support/product.ts";
import { realAppFolder, sharedRealApp } from "./support/real-app.ts";
import { expect, test } from "./support/test.ts";

const TABS = "app/(shop)/(tabs)";

let app: Metro;
let server: Server;

const place = (file: string, text: string) => placeOf(realAppFolder, `src/${file}.tsx`, text);
const endsWith = (file: string, text: string) => new RegExp(` ${brief(place(file, text))}$`);

/** Gives the page's snapshot, once it has lines. */
async function open(path: string, landmark: string): Promise<string> {
  await server.act("app", { action: "open", url: app.url + path });
  await server.act("wait", { label: landmark, timeoutMs: 120_000 });
  await expect.poll(() => snapshot(server)).toContain(".tsx:");
  return snapshot(server);
}

test.beforeAll(async () => {
  test.setTimeout(600_000);
  app = await sharedRealApp();
  server = await startServer({ device: app.device });
  await open("/sign-in", "Continue as guest");
  await server.act("tap", { label: "Continue as guest" });
  await server.act("wait", { label: "Order 1", timeoutMs: 120_000 });
});

test.afterAll(async () => {
  await server.stop();
  await app.stop();
});

test("a kit's controls and the tabs name the line that uses them, with their state", async () => {
  const screen = await open("/settings", "Preferences");
  const line = (words: string) => lineWith(screen, words);
  const settings = `${TABS}/settings`;
  expect(line("Currency")).toMatch(endsWith(settings, 'text="Currency"'));
  expect(line("Language")).toMatch(endsWith(settings, 'text="Language"'));
  expect(line('"Preferences"')).toMatch(endsWith(settings, "<Screen"));
  expect(line(" switch on")).toMatch(endsWith(settings, "<Toggle value={settings.push}"));
  expect(line(" switch off")).toMatch(endsWith(settings, "<Toggle value={settings.sounds}"));
  expect(line("Warn on low stock")).toMatch(/" on /);
  expect(line('"Week"')).toMatch(/" on /);
  expect(line('"Day"')).toMatch(/" off /);
  expect(line('"Metric"')).toMatch(/" on /);

  const people = place(`${TABS}/_layout`, 'name="people"');
  expect(line("People")).toContain(` _layout.tsx:${people.line0Based}`);
});

test("a row's parts name their lines in the row, and an icon has its name", async () => {
  const screen = await open("/", "Order 1");
  const row = "orders/order-row";
  expect(lineWith(screen, " checkbox ")).toMatch(/ off /);
  expect(lineWith(screen, " checkbox ")).toMatch(endsWith(row, "<Checkbox"));
  expect(lineWith(screen, '"Details"')).toMatch(endsWith(row, "<Button"));
  expect(lineWith(screen, "icon:trash")).toMatch(endsWith(row, "<IconButton"));
  expect(lineWith(screen, "icon:plus")).toMatch(endsWith(`${TABS}/index`, "<FAB"));

  await server.act("tap", { ref: refOf(screen, " checkbox ") });
  expect(lineWith(await snapshot(server), " checkbox ")).toMatch(/ on /);
});

test("a chip's selection shows", async () => {
  expect(lineWith(await open("/inbox", "Task 1"), 'Task 1"')).not.toContain("selected");
  await server.act("tap", { label: "Task 1" });
  const screen = await snapshot(server);
  expect(lineWith(screen, 'Task 1"')).toContain("selected");
  expect(lineWith(screen, 'Task 2"')).not.toContain("selected");
});

test("a password stays secret once its eye button reveals it", async () => {
  await open("/sign-in", "Continue as guest");
  await server.act("fill", { label: "Password", text: "hunter2" });
  const { text } = await server.act("tap", { label: "eye" });
  const field = await server.act("inspect", { label: "Password" });
  expect(text).toContain("icon:eye-off");
  expect(field.text).toContain('"value":"[secure]"');
  expect(text + field.text + (await server.act("tree")).text).not.toContain("hunter2");
});

test("an inspection folds libraries' owners unless all are asked for", async () => {
  await open("/new-order", "Place order");
  const { text } = await server.act("inspect", { label: "Place order" });
  expect(text.length).toBeLessThan(2_000);
  const folded = await inspect(server, { label: "Place order" });
  expect(folded.source).toEqual(place("app/new-order", "<Button"));
  expect(folded.stack[0]).toMatchObject({ componentName: "Button", props: { mode: "contained" } });

  const all = await inspect(server, { label: "Place order", all: true });
  expect(all.stack.map((entry) => entry.componentName)).toContain("SceneView");
  expect(folded.folded).toBe(all.stack.length - folded.stack.length);
});

test("source takes the name that a snapshot prints", async () => {
  await open("/help", "When am I paid?");
  const read = (file: string) => server.act<{ file: string }>("source", { file, line: 1 });
  expect((await read("help.tsx")).data.file).toBe(place("app/(shop)/help", "import").fileName);
  await expect(read("_layout.tsx")).rejects.toThrow(/ambiguous.*\(shop\)\/_layout\.tsx/s);
});
