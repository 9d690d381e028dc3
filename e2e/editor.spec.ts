// The packed VS Code extension, in a stand-in editor whose panel is a real browser.

import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Editor, type WindowOptions } from "../editors/vscode/test/editor.ts";
import { type Installed, packAndInstall } from "../editors/vscode/test/package.ts";
import { type WebviewHost, webviewHost } from "../editors/vscode/test/webview.ts";
import { connectAgent } from "./support/agent.ts";
import { serveCounterPage } from "./support/page.ts";
import { binary, exampleApp, temporaryFolder } from "./support/paths.ts";
import { cli, productEnvironment } from "./support/product.ts";
import { test as base, expect } from "./support/test.ts";

interface Fixtures {
  webviews: WebviewHost;
  openWindow(options: WindowOptions): Editor;
}

const test = base.extend<Fixtures, { installed: Installed }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  installed: [({}, use) => use(packAndInstall(temporaryFolder())), { scope: "worker" }],
  webviews: async ({ page }, use) => {
    const host = await webviewHost(page);
    await use(host);
    host.close();
  },
  openWindow: async ({ installed, webviews }, use) => {
    const editors: Editor[] = [];
    await use((options) => {
      const editor = new Editor(installed, webviews, options);
      editors.push(editor);
      return editor;
    });
    for (const editor of editors) expect(editor.close(), "listeners left behind").toBe(0);
  },
});

function placeOf(file: string, text: string) {
  const lines = readFileSync(file, "utf8").split("\n");
  const index = lines.findIndex((line) => line.includes(text));
  return { file, line: index + 1, column: `${lines[index]}`.indexOf(text) + 1 };
}

test("it starts a server, opens what is selected, and outlines the cursor's JSX", async ({
  page,
  metro,
  webviews,
  openWindow,
}) => {
  // The server gives real paths, and the editor must get those of its own folder.
  const folder = join(temporaryFolder(), "my app");
  symlinkSync(exampleApp, folder);
  const env = productEnvironment({ PORT: "0" });
  const serverArguments = ["--device", metro.device, "--allow-origin", webviews.origin];
  const editor = openWindow({ folder, env, settings: { path: binary, serverArguments } });
  await Promise.all([editor.run("Open Studio"), editor.run("Open Studio")]);
  expect(editor.notices).toEqual([]);

  const studio = page.frameLocator("iframe");
  await expect(studio.locator("html")).toHaveAttribute("data-theme", "dark");
  editor.chooseTheme("HighContrastLight");
  await expect(studio.locator("html")).toHaveAttribute("data-theme", "light");

  await studio.getByRole("treeitem", { name: "#increment" }).click();
  const button = placeOf(join(folder, "src/home/Counter.tsx"), "<Button");
  await expect.poll(() => editor.opened.at(-1)).toEqual({ ...button, preserveFocus: true });

  editor.set("openOnSelect", false);
  editor.opened.length = 0;
  const pressable = placeOf(join(folder, "src/ui/Button.tsx"), "<Pressable");
  await studio.getByRole("button", { name: /^Pressable Button\.tsx/ }).click();
  await studio.getByRole("link", { name: "Open in editor" }).click();
  await expect.poll(() => editor.opened).toEqual([{ ...pressable, preserveFocus: false }]);

  const outlines = studio.locator("[data-outline=highlight]");
  const prop = placeOf(join(folder, "src/home/Greeter.tsx"), "onChangeText");
  editor.putCursor(prop.file, prop.line);
  await expect(outlines).toHaveCount(1);
  editor.putCursor(prop.file, prop.line, { isDirty: true });
  await expect(outlines).toHaveCount(0);

  await test.step("the editor's agent shares the panel's device", async () => {
    const { command = "", args } = editor.mcpServers.get("agent-simulator") ?? {};
    const agent = await connectAgent(new StdioClientTransport({ command, args, env }));
    await agent.call("sim_tap", { id: "increment" });
    await agent.close();
    await expect(studio.getByRole("treeitem", { name: "Count: 1" })).toBeVisible();
  });

  await editor.run("Stop Server");
  expect((await cli(["status"], { env })).status).toBe(1);
});

test("it signs in to the project's running server, and leaves it running", async ({
  page,
  serve,
  webviews,
  openWindow,
}) => {
  const [folder, env] = [temporaryFolder(), productEnvironment({ PORT: "0" })];
  const { device } = await serveCounterPage();
  const args = ["--token", "editor-token", "--allow-origin", webviews.origin];
  const server = await serve({ device, project: folder, env, args });
  const editor = openWindow({ folder, env, settings: { path: binary } });
  await editor.run("Open Studio");
  await expect(
    page.frameLocator("iframe").getByRole("treeitem", { name: "Count: 0" }),
  ).toBeVisible();

  await editor.run("Stop Server");
  expect(editor.notices).toEqual([expect.stringContaining("has started no server")]);

  const cwd = temporaryFolder();
  const elsewhere = openWindow({ folder: cwd, env, settings: { path: binary } });
  await elsewhere.run("Open Studio");
  const running = async () =>
    JSON.parse((await cli(["status", "--json"], { env, cwd })).stdout).pid;
  expect(await running(), "another project gets its own").not.toBe(server.pid);
  elsewhere.close();
  await expect.poll(running).toBe(server.pid);
});

for (const flavour of ["code", "cursor"] as const) {
  test(`${flavour}: a missing or failing program is explained`, async ({ openWindow }) => {
    const folder = temporaryFolder();
    const settings = { path: "./nowhere", serverArguments: ["--no-such-flag"] };
    const editor = openWindow({ folder, env: productEnvironment(), settings, flavour });
    await editor.run("Open Studio");
    expect(editor.notices.pop()).toContain("Could not find ./nowhere");
    expect(editor.mcpServers.size).toBe(0);

    editor.set("path", binary);
    const args = ["mcp", "--project", folder];
    expect(editor.mcpServers.get("agent-simulator")).toMatchObject({ command: binary, args });
    await editor.run("Open Studio");
    expect(editor.notices.pop()).toMatch(/did not start.*--no-such-flag/);
  });
}

test("the package holds the bundles and no source", ({ installed }) => {
  const own = installed.files.filter((name) => name.startsWith("extension/")).toSorted();
  const names = ["dist/extension.cjs", "dist/relay.js", "package.json", "readme.md"];
  expect(own).toEqual(names.map((name) => `extension/${name}`));
});
