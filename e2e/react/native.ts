// A stand-in phone that runs a real native bundle, and the real inspector proxy.

import { existsSync, rmSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { WebSocketServer } from "ws";
import { listen } from "../support/http.ts";
import type { Metro } from "../support/metro.ts";
import { exampleApp, root, temporaryFolder } from "../support/paths.ts";
import { type Environment, type Started, start, until } from "../support/process.ts";
import { installStandIns, patchStandIns } from "../support/stand-ins.ts";
import { STATUS_BAR } from "./fabric/accessibility.ts";
import type { AppOptions, Command } from "./fabric/main.ts";

export type NativePlatform = "ios" | "android";

const PHONES = {
  ios: { standIn: "iphone", backend: "axe", name: "iPhone 17 Pro", size: [402, 874] },
  android: {
    standIn: "pixel",
    backend: "adb",
    name: "sdk_gphone64_arm64 - 15 - API 35",
    size: [412, 916 - STATUS_BAR],
  },
} satisfies Record<NativePlatform, Pick<AppOptions, "size"> & Record<string, unknown>>;

export interface NativeApp extends Started {
  treeFile: string;
  reload(): void;
  /** A touch that the product knows nothing of, in points on the screen. */
  tap(x: number, y: number): void;
}

export interface LaunchOptions {
  metroHost?: string;
  proxyPort?: number;
  /** What the app calls its device, if that is not this phone. */
  deviceName?: string;
}

/** Starts an app, and puts it in front. */
export async function launchApp(
  phone: Phone,
  bundle: string,
  { metroHost, proxyPort, deviceName = PHONES[phone.platform].name }: LaunchOptions = {},
): Promise<NativeApp> {
  const { size } = PHONES[phone.platform];
  const treeFile = join(temporaryFolder(), "tree");
  const proxy = proxyPort ? { port: proxyPort, deviceName } : undefined;
  const options: AppOptions = { bundle, metroHost, size, treeFile, phone: phone.folder, proxy };
  const main = join(root, "e2e/react/fabric/main.ts");
  const app = start(process.execPath, ["--import", "tsx", main, JSON.stringify(options)], {
    cwd: root,
  });
  await until("the app's first screen", () => {
    if (app.child.exitCode !== null) throw new Error(`The app crashed:\n${app.stderr()}`);
    return existsSync(treeFile);
  });
  const send = (command: Command) => void app.child.stdin.write(`${JSON.stringify(command)}\n`);
  const launched: NativeApp = {
    ...app,
    treeFile,
    reload: () => send("reload"),
    tap: (x, y) => send({ tap: [x, y] }),
  };
  phone.show(launched);
  return launched;
}

/** Builds a bundle, and gives its URL as a device would have it. */
export async function buildBundle(
  metro: Pick<Metro, "url">,
  entry: string,
  platform: NativePlatform,
  options: Record<string, string> = {},
): Promise<string> {
  const query = new URLSearchParams({
    platform,
    dev: "true",
    minify: "false",
    lazy: "true",
    "transform.engine": "hermes",
    unstable_transformProfile: "hermes-stable",
    ...options,
  });
  const url = `${metro.url}/${entry}.bundle?${query}`;
  const response = await fetch(url);
  const text = await response.text();
  if (!response.ok) throw new Error(`Metro could not bundle ${entry}: ${text}`);
  return url;
}

export interface Phone {
  platform: NativePlatform;
  /** For the server. */
  env: Environment;
  folder: string;
  /** Puts an app's screen in front; with none, the stand-in's own. */
  show(app?: NativeApp): void;
}

export function standInPhone(platform: NativePlatform): Phone {
  const standIns = installStandIns(PHONES[platform].standIn);
  const { folder, env } = standIns;
  rmSync(join(folder, "bin/idb_companion"), { force: true });
  const show = (app?: NativeApp) =>
    patchStandIns(standIns, { faults: { treeFile: app?.treeFile ?? null } });
  return { platform, env: { ...env, SP_BACKEND: PHONES[platform].backend }, folder, show };
}

interface DevMiddleware {
  middleware(...request: [...Parameters<RequestListener>, () => void]): void;
  websocketEndpoints: Record<string, WebSocketServer>;
}

/**
 * React Native's own proxy, allowing several debuggers. Expo's headless mode allows one, and its
 * other mode downloads React Native DevTools.
 */
export async function startSharedProxy(): Promise<{ port: number; stop(): void }> {
  const { server, port, url, stop } = await listen();
  const appRequire = createRequire(join(exampleApp, "package.json"));
  const proxy: DevMiddleware = appRequire("@react-native/dev-middleware").createDevMiddleware({
    serverBaseUrl: url,
    unstable_toolLauncher: { prepareDebuggerShell: async () => ({ code: "not_implemented" }) },
  });
  server.on("request", (request, response) => {
    if (request.url === "/status") response.end("packager-status:running");
    else proxy.middleware(request, response, () => response.writeHead(404).end());
  });
  server.on("upgrade", (request, socket, head) => {
    const endpoint = proxy.websocketEndpoints[`${request.url}`.split("?")[0] ?? ""];
    endpoint?.handleUpgrade(request, socket, head, (it) =>
      endpoint.emit("connection", it, request),
    );
  });
  return { port, stop };
}
