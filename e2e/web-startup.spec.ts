// Server HTML takes no input until React has taken it over, so no result may come before that.

import { join } from "node:path";
import { buildSync } from "esbuild";
import { servePage } from "./support/page.ts";
import { root } from "./support/paths.ts";
import { realAppFolder } from "./support/real-app.ts";
import { expect, test } from "./support/test.ts";

test("a lazy boundary is waited for, and React's own loops are not", async ({ serve, connect }) => {
  const [script] = buildSync({
    entryPoints: [join(root, "e2e/fixtures/older-react/hydrating.tsx")],
    define: { "process.env.NODE_ENV": '"production"' },
    jsx: "automatic",
    bundle: true,
    write: false,
  }).outputFiles;
  const page = await servePage(`<!doctype html><meta name=viewport content="width=device-width">
    <main><!--$--><button type="button">Late</button><!--/$--></main>
    <script>${script?.text}</script>`);
  const agent = await connect({ server: await serve({ device: page.device }) });

  const { text } = await agent.call("sim_tap", { label: "Late" });
  expect(text).toContain("; settled in");
  expect(text).toContain("Pressed");
});

test("Expo Router's static output takes the first input after every load", async ({
  serve,
  connect,
  realApp: app,
}) => {
  const server = await serve({ device: `web:${app.url}/sign-in`, project: realAppFolder });
  const agent = await connect({ server });
  for (const load of [{ action: "reload" }, { action: "open", url: `${app.url}/sign-in` }]) {
    await agent.call("sim_app", load);
    // The button is disabled until React has seen both texts.
    for (const field of (await agent.call("sim_snapshot")).text.matchAll(/(e\d+) \w+field/g)) {
      await agent.call("sim_fill", { ref: field[1], text: "kim@example.com" });
    }
    expect((await agent.call("sim_snapshot")).text).toMatch(/button "Sign in"(?!.*disabled)/);
  }
});
