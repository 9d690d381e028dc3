// Retakes docs/images/studio.png: `npx tsx e2e/studio/screenshot.ts`.

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { httpAgent } from "../support/agent.ts";
import { browserLaunchOptions } from "../support/browser.ts";
import { sharedMetro } from "../support/metro.ts";
import { exampleApp, root } from "../support/paths.ts";
import { until } from "../support/process.ts";
import { startServer } from "../support/product.ts";
import { Studio } from "./studio.ts";

const metro = await sharedMetro();
const server = await startServer({ device: metro.device, project: exampleApp });
const browser = await chromium.launch(browserLaunchOptions());
try {
  const viewport = { width: 1440, height: 900 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 2, colorScheme: "dark" });
  const studio = new Studio(page);
  await studio.open(server.url);

  const agent = await httpAgent(server);
  await agent.call("sim_tap_by_label", { label: "Your name" });
  await agent.call("sim_type", { text: "Ada" });
  await agent.call("sim_key", { keycode: 40 });
  await agent.call("sim_tap_by_label", { label: "Notifications" });
  await agent.close();
  await studio.click("increment");
  await studio.row("Count: 1").waitFor();

  await studio.button("Inspect").click();
  await studio.click("increment");
  await page.getByRole("radio", { name: "React" }).click();
  await studio
    .row(/^Button/)
    .first()
    .click();
  await studio.properties.getByText("onPress").first().waitFor();
  await studio.properties.getByRole("region", { name: "Code" }).waitFor();
  await page.mouse.move(0, 0);
  await until("a sharp picture", async () => (await studio.picture()).width > 500);
  await page.screenshot({ path: join(root, "docs/images/studio.png") });
} finally {
  await browser.close();
  await server.stop();
  await metro.stop();
}
