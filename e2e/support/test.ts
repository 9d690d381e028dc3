// Playwright's `test`, with fixtures that stop whatever they started.

import { test as base } from "@playwright/test";
import { type Agent, stdioAgent } from "./agent.ts";
import { type Metro, sharedMetro } from "./metro.ts";
import { exampleApp } from "./paths.ts";
import { type Server, startServer } from "./product.ts";
import { sharedRealApp } from "./real-app.ts";

export { expect } from "@playwright/test";

interface PerTest {
  /** Starts a server that lasts for this test. */
  serve: typeof startServer;
  /** Starts `agent-simulator mcp` for this test. */
  connect: typeof stdioAgent;
}

interface PerWorker {
  metro: Metro;
  /** One server on the example app, shared by every test that asks for it. */
  demo: Server;
  /** The app that is built with common libraries, and its API. */
  realApp: Metro;
}

export const test = base.extend<PerTest, PerWorker>({
  metro: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const metro = await sharedMetro();
      await use(metro);
      await metro.stop();
    },
    { scope: "worker", timeout: 300_000 },
  ],
  realApp: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    async ({}, use) => {
      const app = await sharedRealApp();
      await use(app);
      await app.stop();
    },
    { scope: "worker", timeout: 600_000 },
  ],
  demo: [
    async ({ metro }, use) => {
      const server = await startServer({ device: metro.device, project: exampleApp });
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  serve: async ({}, use, info) => {
    const servers: Server[] = [];
    await use(async (options) => {
      const server = await startServer(options);
      servers.push(server);
      return server;
    });
    for (const server of servers) {
      await server.stop();
      if (info.status !== info.expectedStatus) console.error(server.stderr());
    }
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  connect: async ({}, use) => {
    const agents: Agent[] = [];
    await use(async (options) => {
      const agent = await stdioAgent(options);
      agents.push(agent);
      return agent;
    });
    await Promise.all(agents.map((agent) => agent.close()));
  },
});
