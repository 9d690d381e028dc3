// Fixtures for tests that drive the shared web device as an agent does, over MCP on stdio.

import { type Agent, stdioAgent } from "./agent.ts";
import { type Site, startSite } from "./site.ts";
import { test as base, expect } from "./test.ts";

interface PerTest {
  /** Opens the example app afresh, and gives its snapshot. `api` is a route of the site. */
  openApp(api?: string): Promise<string>;
  /** Opens the page of awkward controls, and gives its snapshot. */
  openAwkward(): Promise<string>;
  /** Opens the page that shows gestures, settings and storage, and gives its snapshot. */
  openPhone(): Promise<string>;
  /** Opens a recycling list under a tab bar, or a form of every kind of field. */
  openPage(name: "lists" | "fields"): Promise<string>;
}

export const test = base.extend<PerTest, { agent: Agent; site: Site }>({
  agent: [
    async ({ demo }, use) => {
      const agent = await stdioAgent({ server: demo });
      await use(agent);
      await agent.close();
    },
    { scope: "worker" },
  ],
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const site = await startSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  openApp: ({ agent, metro, site }, use) =>
    use((api) => open(agent, api ? `${metro.url}/?api=${site.url}${api}` : metro.url, "Count: 0")),
  openAwkward: ({ agent, site }, use) => use(() => open(agent, site.url, "nothing pressed")),
  openPhone: ({ agent, site }, use) =>
    use(() => open(agent, `${site.url}/phone/`, "nothing pressed")),
  openPage: ({ agent, site }, use) =>
    use((name) => open(agent, `${site.url}/${name}/`, "nothing pressed")),
});

async function open(agent: Agent, url: string, landmark: string): Promise<string> {
  await agent.call("sim_app", { action: "open", url });
  await agent.call("sim_wait", { label: landmark, timeoutMs: 60_000 });
  return (await agent.call("sim_snapshot")).text;
}

/** The ref on the first line that holds `words`. */
export function refOf(text: string, words: string): string {
  const line = text.split("\n").find((candidate) => candidate.includes(words));
  const ref = line?.match(/\be\d+\b/)?.[0];
  if (!ref) throw new Error(`No ref for ${words} in:\n${text}`);
  return ref;
}

/** Calls a tool that must be refused with this code, and gives the explanation. */
export async function refusal(agent: Agent, code: string, tool: string, input: object) {
  const { isError, text } = await agent.attempt(tool, input);
  expect(isError, text).toBe(true);
  expect(text).toContain(code);
  return text;
}
