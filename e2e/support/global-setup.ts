// Starts the one Metro of a Playwright run. Workers find it through the environment.

import { launchMetro } from "./metro.ts";

export default async function globalSetup(): Promise<(() => Promise<void>) | undefined> {
  if (process.env.AGENT_SIM_METRO_URL) return undefined;
  const metro = await launchMetro();
  process.env.AGENT_SIM_METRO_URL = metro.url;
  return metro.stop;
}
