// Fixtures for the studio's tests. Any console error fails the test that caused it.

import { type Server, startServer } from "../support/product.ts";
import { test as base, expect } from "../support/test.ts";
import { type Pages, servePages } from "./pages.ts";
import { Studio } from "./studio.ts";

export { expect };

interface PerTest {
  /** Not yet opened on anything. */
  studio: Studio;
  /** Open on the example app, freshly loaded. */
  app: Studio;
}

interface PerWorker {
  pages: Pages;
  /** One server on a page without React. */
  plain: Server;
}

export const test = base.extend<PerTest, PerWorker>({
  studio: async ({ page }, use) => {
    const studio = new Studio(page);
    await use(studio);
    expect(studio.errors).toEqual([]);
  },
  app: async ({ studio, demo }, use) => {
    await demo.act("app", { action: "reload" });
    await studio.open(demo.url);
    await expect(studio.row("Count: 0")).toBeVisible();
    await use(studio);
  },
  pages: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const pages = await servePages();
      await use(pages);
      pages.stop();
    },
    { scope: "worker" },
  ],
  plain: [
    async ({ pages }, use) => {
      const server = await startServer({ device: `web:${pages.origin}/plain` });
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
});

/** Waits until the device itself, asked over HTTP, shows `text`. */
export async function expectOnDevice(server: Server, text: string): Promise<void> {
  await expect.poll(async () => (await server.act("snapshot")).text).toContain(text);
}
