// The app in `e2e/real-app`, built as teams build theirs, with its API and its own Metro.

import { join } from "node:path";
import { startApi } from "../real-app-api/server.ts";
import { launchMetro, type Metro, metroAt, warm } from "./metro.ts";
import { root } from "./paths.ts";

export { ACCOUNT } from "../real-app-api/server.ts";

export const realAppFolder = join(root, "e2e/real-app");

export interface RealApp extends Metro {
  apiUrl: string;
}

/** Starts the API and Metro, without waiting for Metro. */
export async function launchRealApp(port?: number): Promise<RealApp> {
  const api = await startApi();
  const metro = await launchMetro(realAppFolder, port, { EXPO_PUBLIC_API_URL: api.url });
  async function stop() {
    api.stop();
    await metro.stop();
  }
  return { ...metro, apiUrl: api.url, stop };
}

/** Also waits until the web bundle is built. */
export async function startRealApp(port?: number): Promise<RealApp> {
  const app = await launchRealApp(port);
  try {
    await warm(app);
  } catch (error) {
    await app.stop();
    throw error;
  }
  return app;
}

/** Uses the app at AGENT_SIM_REAL_APP_URL, else starts one. `stop` ends only what it started. */
export async function sharedRealApp(): Promise<Metro> {
  const url = process.env.AGENT_SIM_REAL_APP_URL;
  return url ? warm(metroAt(url, async () => {})) : startRealApp();
}
