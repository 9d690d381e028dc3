// Starts a Playwright run's Metro for each app. Workers find them through the environment.

import { launchMetro, type Metro } from "./metro.ts";
import { launchRealApp } from "./real-app.ts";

const LAUNCHERS = { AGENT_SIM_METRO_URL: launchMetro, AGENT_SIM_REAL_APP_URL: launchRealApp };

export default async function globalSetup(): Promise<() => Promise<unknown>> {
  const started: Metro[] = [];
  for (const [variable, launch] of Object.entries(LAUNCHERS)) {
    if (process.env[variable]) continue;
    const metro = await launch();
    process.env[variable] = metro.url;
    started.push(metro);
  }
  return () => Promise.all(started.map((metro) => metro.stop()));
}
