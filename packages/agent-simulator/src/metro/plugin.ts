// Adds the inspector bridge to an app's development bundles, with no change to the app's code.

import type { IncomingMessage, ServerResponse } from "node:http";
import { join, resolve, sep } from "node:path";
import { DISCOVERY_PATH, type Discovery } from "../discovery";
import { serverPorts } from "./servers";

type Middleware = (request: IncomingMessage, response: ServerResponse, next: unknown) => unknown;

/** The parts of Metro's configuration that are changed. */
interface MetroConfig {
  projectRoot?: string;
  watchFolders?: readonly string[];
  serializer?: { getPolyfills?: (options: unknown) => readonly string[] };
  server?: { enhanceMiddleware?: (middleware: Middleware, server: unknown) => Middleware };
}

const BRIDGE = join(__dirname, "inspector-bridge.js");

/**
 * Wraps a Metro configuration, or a promise of one. Apply it last, to a whole configuration:
 * `module.exports = withAgentSimulator(getDefaultConfig(__dirname))`.
 */
export function withAgentSimulator<Config extends object>(config: Config): Config {
  if (config instanceof Promise) return config.then(withAgentSimulator) as Config;
  if (typeof config !== "object" || !config) {
    throw new TypeError(
      "withAgentSimulator takes Metro's configuration object, such as getDefaultConfig(__dirname)",
    );
  }
  const { projectRoot = ".", watchFolders = [], serializer, server } = config as MetroConfig;
  const polyfills = serializer?.getPolyfills;
  // Returning the bridge alone would replace React Native's own polyfills when configs are merged.
  if (!polyfills) {
    throw new TypeError(
      "withAgentSimulator needs a whole Metro configuration. " +
        "Wrap the result of getDefaultConfig or mergeConfig, not a part of it.",
    );
  }
  // Metro reads only what it watches, and a linked or hoisted package may lie elsewhere.
  const isWatched = [projectRoot, ...watchFolders].some((folder) =>
    BRIDGE.startsWith(resolve(folder) + sep),
  );
  const additions: MetroConfig = {
    watchFolders: isWatched ? watchFolders : [...watchFolders, __dirname],
    serializer: {
      ...serializer,
      getPolyfills(options) {
        const others = polyfills(options).filter((path) => path !== BRIDGE);
        return process.env.NODE_ENV === "production" ? others : [...others, BRIDGE];
      },
    },
    server: {
      ...server,
      enhanceMiddleware: (middleware, metro) =>
        withDiscovery(server?.enhanceMiddleware?.(middleware, metro) ?? middleware),
    },
  };
  return { ...config, ...additions };
}

/** The older name of {@link withAgentSimulator}. */
export const withSimPreview: typeof withAgentSimulator = withAgentSimulator;

function withDiscovery(others: Middleware): Middleware {
  return (request, response, next) => {
    if (request.url !== DISCOVERY_PATH) return others(request, response, next);
    response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" });
    return response.end(JSON.stringify({ ports: serverPorts() } satisfies Discovery));
  };
}
