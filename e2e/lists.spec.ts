// A list that recycles its rows, for agents and flows alike.

import { refOf, refusal, test } from "./support/driving.ts";
import { servePage } from "./support/page.ts";
import { expect } from "./support/test.ts";

const run = (yaml: string) => ({ action: "run", yaml });

test("a recycled row's ref is stale, and rows are listed in screen order", async ({
  agent,
  openPage,
}) => {
  const start = await openPage("lists");
  const second = refOf(start.slice(start.indexOf('"Task 2"')), "Delete");
  await agent.call("sim_scroll", { label: "Task 45" });
  await refusal(agent, "stale_ref", "sim_tap", { ref: second });

  const { text } = await agent.call("sim_snapshot");
  expect(text).toContain("nothing pressed");
  const rows = [...text.matchAll(/text "Task (\d+)"/g)].map(([, number]) => Number(number));
  expect(rows).toContain(45);
  expect(rows).toEqual(rows.map((_, index) => (rows[0] ?? 0) + index));

  const back = await agent.call("sim_scroll", { label: "Task 2", direction: "up" });
  expect(back.text).toMatch(/^scrolled to e\d+ text "Task 2";/);
});

test("near names the row, which is scrolled out from under the tab bar", async ({
  agent,
  openPage,
}) => {
  await openPage("lists");
  const tapped = await agent.call("sim_tap", { label: "Delete", near: "Task 11" });
  expect(tapped.text).toContain('"deleted Task 11"');

  await openPage("lists");
  const flow = "- tapOn: { text: Delete, near: Task 11 }\n- assertVisible: deleted Task 11";
  expect((await agent.call("sim_flow", run(flow))).text).toContain("passed");
});

test("a flow sees text inside a tab, and is warned when rightOf takes another row", async ({
  agent,
  openPage,
}) => {
  await openPage("lists");
  const hidden = run("- extendedWaitUntil: { notVisible: Inbox, timeout: 0 }");
  await refusal(agent, "is still visible", "sim_flow", hidden);
  const flow = "- tapOn: { text: Delete, rightOf: Task 3 }\n- assertVisible: deleted Task 1";
  expect((await agent.call("sim_flow", run(flow))).text).toMatch(/warning: .*not on the row of/);
});

test("a flow fails rather than tap through a cover", async ({ agent, openAwkward }) => {
  await openAwkward();
  const flow = "- tapOn: { text: Hidden offer, optional: true }\n- assertVisible: nothing pressed";
  expect((await agent.call("sim_flow", run(flow))).text).toMatch(/covered by .*Cookie banner/);
});

test("a far row of a plain page is reached in one jump, and so is its recording", async ({
  agent,
}) => {
  const rows = Array.from({ length: 2_000 }, (_, n) => `<p><button>Row ${n}</button>`).join("");
  const page = await servePage(`<!doctype html><meta name=viewport content="width=device-width">
    <body onclick="event.target.textContent += ' pressed'">${rows}`);
  await agent.call("sim_app", { action: "open", url: page.url });
  await agent.call("sim_flow", { action: "record", overwrite: true });
  expect((await agent.call("sim_tap", { label: "Row 1999" })).text).toContain("Row 1999 pressed");

  const { text } = await agent.call("sim_flow", { action: "stop" });
  const steps = text.slice(text.indexOf("- scrollUntilVisible"));
  expect(steps).toBe(
    "- scrollUntilVisible:\n    element: Row 1999\n    direction: DOWN\n- tapOn: Row 1999",
  );
  await agent.call("sim_app", { action: "reload" });
  await agent.call("sim_flow", run(`${steps}\n- assertVisible: Row 1999 pressed`));
  page.close();
});

test("a button under a stretched link is refused, though no frame covers it", async ({ agent }) => {
  const page = await servePage(`<!doctype html><meta name=viewport content="width=device-width">
    <style>a::after { content: ""; position: absolute; inset: 0 }</style>
    <p style="position: relative"><button>Share</button> <a href="#more">Read more</a>`);
  await agent.call("sim_app", { action: "open", url: page.url });
  await refusal(agent, "Read more", "sim_tap", { label: "Share" });
  await agent.call("sim_tap", { label: "Read more" });
  page.close();
});
