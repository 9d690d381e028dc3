// The real iOS and Android bundles on the real Fabric renderer, behind stand-in phones.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import type { RequestListener, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { WebSocket } from "ws";
import {
  brief,
  callSite,
  inspect,
  placeOf,
  selectBySource,
  snapshot,
  snapshotLine,
} from "./react/lines.ts";
import { standInPhone, startSharedProxy } from "./react/native.ts";
import type { Project } from "./react/project.ts";
import { expect, test } from "./react/test.ts";
import { listen } from "./support/http.ts";
import { launchMetro } from "./support/metro.ts";
import { temporaryFolder } from "./support/paths.ts";
import { until } from "./support/process.ts";
import type { Server } from "./support/product.ts";

const COUNTER = "src/home/Counter.tsx";
const CENTRE = { x: 0.5, y: 0.5 };

/** Expo puts this in a bundle's URL. The app only names it, and talks over loopback. */
const lanAddress = Object.values(networkInterfaces())
  .flat()
  .find((it) => it?.family === "IPv4" && !it.internal)?.address;

/** The app's back end, whose answer each test sets. */
let answer: RequestListener;
let api: Awaited<ReturnType<typeof listen>>;

test.beforeAll(async () => {
  api = await listen((request, response) => answer(request, response));
});
test.beforeEach(({ project }) => {
  project.edit("src/options.ts", (text) => text.replace("http://localhost:8081/status", api.url));
});
test.afterEach(({ project }) => project.restore());
test.afterAll(() => api.stop());

async function linesAppear(server: Server): Promise<void> {
  await expect.poll(() => snapshotLine(server, "#increment")).toMatch(/ Counter\.tsx:\d+$/);
}

async function checkBothWays(server: Server, project: Project): Promise<void> {
  const at = (file: string, text: string) => placeOf(project.app, file, text);
  await linesAppear(server);
  const { probe, frame } = await selectBySource(server, at(COUNTER, "<Button"));
  const seen = await inspect(server, { ...probe, all: true });
  expect(seen.source).toEqual(at("src/ui/Button.tsx", "<Text"));
  expect(seen.usedAt).toEqual(at(COUNTER, "<Button"));
  expect(seen.stack[0]).toMatchObject({ componentName: "RCTText", source: { library: true } });
  expect(seen.stack[0]?.source?.fileName).toContain("react-native/Libraries/Text/");
  expect(seen.stack.map((entry) => entry.source)).toContainEqual(at(COUNTER, "<Button"));

  type Row = { label: string; frame: { y: number } };
  const rows = (await server.act<Row[]>("tree", { flat: true })).data;
  const { device } = (await server.act<{ device: { height: number } }>("info")).data;
  const top = rows.find((row) => row.label === "+")?.frame.y ?? Number.NaN;
  expect(top).toBeGreaterThanOrEqual(frame.y * device.height - 1);
  expect(top).toBeLessThan((frame.y + frame.height / 2) * device.height);

  // The two screens lie on each other, and a Pressable with no role has no label on iOS.
  await server.act("tap", { id: "tab-shop" });
  const buy = at("src/shop/BuyButton.tsx", "<Pressable");
  await expect.poll(() => snapshotLine(server, "#buy-button")).toContain(brief(buy));
  await server.act("tap", { label: "Buy now" });
  await server.act("wait", { label: "Orders: 1" });
  await expect(selectBySource(server, at(COUNTER, "<Button"))).rejects.toThrow("nothing on screen");
}

/** The stand-in's picture never changes, so only the app can say that it is not done. */
async function checkResults(server: Server, project: Project): Promise<void> {
  const line = (file: string, text: string) => brief(placeOf(project.app, `src/${file}.tsx`, text));
  const tap = async (id: string) => (await server.act("tap", { id })).text;
  const lines = [
    `console error: Sign-in failed: this demo has no accounts (${line("shop/Account", "console.error")})`,
    `network error: GET ${api.url} failed: HTTP 503 (${line("shop/StockCheck", "await fetch(")})`,
    `network error: POST ${api.url} failed: HTTP 503 (${line("extras/Troubles", "request.send")})`,
    `console error: Error: Out of biscuits (${line("extras/Troubles", "throw")})`,
    `console warn: Low on 2 things (${line("extras/Troubles", "console.warn")})`,
  ];
  expect(await tap("sign-in")).toContain(lines[0]);

  answer = (_, response) => setTimeout(() => response.end("plenty"), 600);
  expect(await tap("check-stock")).toContain("Stock: plenty");

  const failAfterSettling = async (id: string) => {
    const held = new Promise<ServerResponse>((hold) => {
      answer = (_, response) => hold(response);
    });
    expect(await tap(id)).toContain("warning: 1 request pending");
    (await held).writeHead(503).end();
  };
  await failAfterSettling("check-stock");
  const stock = `GET ${api.url} 503 ${line("shop/StockCheck", "await fetch(")}`;
  expect((await server.act("wait", { label: "HTTP 503" })).text).toContain(stock);

  await tap("tab-home");
  await failAfterSettling("upload");
  await expect.poll(async () => (await server.act("logs")).text).toContain(lines[2]);
  expect(await tap("crash")).toContain(lines[3]);
  await tap("note");
  const logs = (await server.act("logs")).text.split("\n");
  expect(logs.filter((it) => /no accounts|503|biscuits|Low on/.test(it))).toEqual(lines);
  const crashing = server.act("flow", { action: "run", yaml: "- tapOn: { id: crash }" });
  await expect(crashing).rejects.toThrow("the app threw: Error: Out of biscuits (Troubles.tsx:");
}

for (const platform of ["ios", "android"] as const) {
  test(`${platform}: through Metro's proxy, with no set-up`, async ({ project, launch, serve }) => {
    const proxy = await startSharedProxy();
    const bundle = await project.bundle("plain", platform, { plugin: false });
    const metroHost = platform === "ios" ? lanAddress : "10.0.2.2";
    const phone = standInPhone(platform);
    const app = await launch(phone, bundle, { metroHost, proxyPort: proxy.port });
    const devTools = await attachDevTools(proxy.port);

    // The Metro on this port did not serve the bundle, and could not symbolicate it.
    const server = await serve({ env: phone.env, args: ["--metro-port", `${proxy.port}`] });
    await checkBothWays(server, project);
    if (platform === "ios") await checkResults(server, project);
    app.reload();
    await linesAppear(server);
    expect(devTools.readyState).toBe(WebSocket.OPEN);
    devTools.close();
    proxy.stop();
  });

  test(`${platform}: through the plugin, on any port`, async ({ project, launch, serve }) => {
    const phone = standInPhone(platform);
    await launch(phone, await project.bundle("index", platform));
    const env = { ...phone.env, HOME: project.home };
    const first = await serve({ env });
    await linesAppear(first);
    await first.stop();

    const second = await serve({ env });
    await checkBothWays(second, project);
    if (platform === "android") {
      await checkResults(second, project);
      const calls = readFileSync(join(phone.folder, "calls.jsonl"), "utf8");
      expect(calls).toMatch(new RegExp(`reverse.*tcp:${new URL(second.url).port}`));
    }
  });
}

test("the bridge imported by hand follows Fast Refresh", async ({ project, launch, serve }) => {
  const phone = standInPhone("ios");
  await launch(phone, await project.bundle("by-hand", "ios", { plugin: false }));
  const server = await serve({ env: { ...phone.env, HOME: project.home } });
  await linesAppear(server);

  project.edit(COUNTER, (text) => text.replace("Count:", "Total:").replace("export", "1;\n2;\n$&"));
  await expect.poll(() => snapshot(server)).toContain("Total: 0");
  const button = placeOf(project.app, COUNTER, "<Button");
  await expect.poll(() => callSite(server, "increment", "Button")).toEqual(button);
  await server.act("tap", { id: "tab-shop" });
  const buy = placeOf(project.app, "src/shop/BuyButton.tsx", "<Pressable");
  await expect
    .poll(() => snapshotLine(server, "#buy-button"))
    .toMatch(new RegExp(`${brief(buy)}$`));
});

test("React Native DevTools is evicted only on request", async ({ project, launch, serve }) => {
  const { port } = project.metro;
  const bundle = await project.bundle("plain", "ios", { plugin: false });
  const phone = standInPhone("ios");
  const app = await launch(phone, bundle, { proxyPort: port });
  const devTools = await attachDevTools(port);
  const server = await serve({ env: phone.env, args: ["--metro-port", `${port}`] });
  await expect(inspect(server, CENTRE)).rejects.toThrow("would disconnect React Native DevTools");
  expect(devTools.readyState).toBe(WebSocket.OPEN);

  // An edit that the inspector did not see happen leaves it no way to vouch for later modules.
  project.edit(COUNTER, (text) => text.replace("Count:", "Total:").replace("export", "1;\n2;\n$&"));
  await expect.poll(() => snapshot(server)).toContain("Total: 0");
  const evicted = once(devTools, "close");
  const field = await inspect(server, { id: "name", attach: true });
  await evicted;
  expect(field.stack.find((entry) => entry.componentName === "Field")?.source).toBeUndefined();
  expect(field.notes?.join()).toContain("Reload the app");
  app.reload();
  const place = placeOf(project.app, "src/home/Greeter.tsx", "<Field");
  await expect.poll(() => callSite(server, "name", "Field").catch(String)).toEqual(place);

  const returned = await attachDevTools(port);
  const refusal = () => inspect(server, CENTRE).then(() => "", String);
  await expect.poll(refusal).toContain("would disconnect React Native DevTools");
  expect(returned.readyState).toBe(WebSocket.OPEN);
  returned.close();
});

test("Expo's proxy is reached when it goes by another name", async ({ project, launch, serve }) => {
  const metro = await launchMetro(undefined, undefined, {
    REACT_NATIVE_PACKAGER_HOSTNAME: "shop.localhost",
  });
  try {
    const bundle = await project.bundle("plain", "ios", { plugin: false });
    await until("Metro", () => fetch(`${metro.url}/status`).catch(() => undefined));
    const phone = standInPhone("ios");
    await launch(phone, bundle, { metroHost: "shop.localhost", proxyPort: metro.port });
    const server = await serve({ env: phone.env, args: ["--metro-port", `${metro.port}`] });
    await expect.poll(() => inspect(server, CENTRE).catch(String)).toContain("attach: true");
    const { usedAt } = await inspect(server, { id: "increment", attach: true });
    expect(usedAt).toEqual(placeOf(project.app, COUNTER, "<Button"));
  } finally {
    await metro.stop();
  }
});

test("an emulator's app is known by its model and API level", async ({
  project,
  launch,
  serve,
}) => {
  const { port: proxyPort } = project.metro;
  const bundle = await project.bundle("plain", "android", { plugin: false });
  const [phone, other] = [standInPhone("android"), standInPhone("android")];
  await launch(other, bundle, { proxyPort, deviceName: "sdk_gphone64_arm64 - 14 - API 34" });
  await launch(phone, bundle, { proxyPort });
  const listed = async () => (await fetch(`${project.metro.url}/json/list`)).text();
  await expect.poll(listed).toMatch(/(?=.*API 34)(?=.*API 35)/s);
  const server = await serve({ env: phone.env, args: ["--metro-port", `${proxyPort}`] });
  await expect.poll(() => inspect(server, CENTRE).catch(String)).toContain("attach: true");
  const { usedAt } = await inspect(server, { id: "increment", attach: true });
  expect(usedAt).toEqual(placeOf(project.app, COUNTER, "<Button"));
});

test("of several apps, only the one on the screen is used", async ({ project, launch, serve }) => {
  const bundle = await project.bundle("index", "ios");
  const phone = standInPhone("ios");
  const [home, shop] = await Promise.all([launch(phone, bundle), launch(phone, bundle)]);
  phone.show();
  const server = await serve({ env: { ...phone.env, HOME: project.home } });
  const owners = () =>
    inspect(server, { x: 0.5, y: 0.2, all: true }).then(
      ({ stack }) => stack.map((it) => it.componentName).join(),
      String,
    );

  await expect.poll(owners).toContain("no connected React app is on the screen");
  expect(await snapshot(server)).not.toContain(".tsx");
  phone.show(shop);
  await server.act("tap", { id: "tab-shop" });
  await expect.poll(() => snapshotLine(server, "#buy-button")).toContain("BuyButton.tsx");
  expect(await owners()).toContain("ShopScreen");

  // iOS suspends an app that leaves the screen.
  shop.child.kill("SIGSTOP");
  phone.show(home);
  await linesAppear(server);
  expect(await owners()).toContain("HomeScreen");
});

test("a production bundle holds nothing of the bridge", async ({ project }) => {
  const text = async (dev: boolean) =>
    (await fetch(await project.bundle("import-only", "ios", { dev }))).text();
  const traces = /agentSimulator|agent-simulator|AGENT_SIMULATOR|\/bridge|_debugStack/g;
  // Once from the plugin, and once from the import.
  expect((await text(true)).match(/var STARTED|STARTED = /g)).toHaveLength(2);
  const production = await text(false);
  expect(production).toContain("the app's own code");
  expect(production.match(traces)).toBeNull();
});

test("the plugin keeps a configuration's polyfills, and refuses half of one", async ({
  project,
}) => {
  const plugin = createRequire(join(project.app, "index.js"))(
    "agent-simulator/runtime/metro-plugin",
  );
  const whole = { projectRoot: project.app, serializer: { getPolyfills: () => ["theirs.js"] } };
  const twice = await plugin.withSimPreview(Promise.resolve(plugin.withAgentSimulator(whole)));
  const bridge = expect.stringMatching(/runtime\/inspector-bridge\.js$/);
  expect(twice.serializer.getPolyfills({})).toEqual(["theirs.js", bridge]);
  expect(() => plugin.withAgentSimulator({ resolver: {} })).toThrow("a whole Metro configuration");
  expect(() => plugin.withAgentSimulator(undefined)).toThrow("getDefaultConfig");
});

// Neither the bridge nor the inspector inside it passes through Babel.
test("Hermes compiles the packed bridge", ({ project }) => {
  const modules = join(project.app, "node_modules");
  const script = join(temporaryFolder(), "bridge.js");
  runInNewContext(
    readFileSync(join(modules, "agent-simulator/runtime/inspector-bridge.js"), "utf8"),
    {
      __DEV__: true,
      Function: new Proxy(Function, {
        construct:
          (_, [source]) =>
          () =>
            writeFileSync(script, source),
      }),
    },
  );
  const folder = process.platform === "darwin" ? "osx-bin" : "linux64-bin";
  const hermesc = join(modules, "hermes-compiler/hermesc", folder, "hermesc");
  const bytecode = execFileSync(hermesc, ["-w", "-dump-bytecode", script], { maxBuffer: 2 ** 26 });
  expect(`${bytecode}`).toContain("findNodeAtPoint");
});

async function attachDevTools(port: number): Promise<WebSocket> {
  const origin = `http://127.0.0.1:${port}`;
  const page = await until("the app to register", async () => {
    const pages = await (await fetch(`${origin}/json/list`)).json();
    return (pages as { webSocketDebuggerUrl: string }[]).find((it) =>
      it.webSocketDebuggerUrl.endsWith("page=1"),
    );
  });
  const socket = new WebSocket(page.webSocketDebuggerUrl, { origin });
  await once(socket, "open");
  return socket;
}
