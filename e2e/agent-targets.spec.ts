// A tap reaches the element that was meant, or is refused without a touch.

import { refOf, refusal, test } from "./support/driving.ts";
import { expect } from "./support/test.ts";

test("the exact label wins, and so does the deepest", async ({ agent, openAwkward }) => {
  await openAwkward();
  for (const [label, pressed] of [
    ["Delete", "Delete"],
    ["OK", "OK"],
    ["facebook", "Facebook login"],
    ["Milk", "Milk"],
    ["sugar", "Sugar"],
  ]) {
    expect((await agent.call("sim_tap", { label })).text).toContain(`"pressed ${pressed}"`);
  }
});

test("an app's text cannot pass for a line of the snapshot", async ({ openAwkward }) => {
  const snapshot = await openAwkward();
  expect(snapshot).toContain(String.raw`"\"Quoted\"\ne99 button \"Pay\""`);
  expect(snapshot).not.toMatch(/^e99 button "Pay"/m);
});

test("namesakes are listed by row, and a disabled button is refused", async ({
  agent,
  openApp,
}) => {
  await openApp();
  await agent.call("sim_tap", { label: "Shop" });
  const choices = await refusal(agent, "ambiguous", "sim_tap", { label: "Delete" });
  const bread = refOf(choices, "Bread");
  expect([refOf(choices, "Apples"), refOf(choices, "Coffee")]).not.toContain(bread);
  await agent.call("sim_tap", { ref: bread });
  const cart = (await agent.call("sim_snapshot")).text;
  expect(cart.match(/Apples|Bread|Coffee/g)).toEqual(["Apples", "Coffee"]);
  await refusal(agent, "stale_ref", "sim_tap", { ref: bread });
  await refusal(agent, "disabled", "sim_tap", { label: "Delete account" });

  const bought = await agent.call("sim_tap", { label: "Buy now" });
  expect(bought.text, "a Pressable without a role is found by its text").toContain("Orders: 1");
});

test("what lies under a modal is refused, and so is a ref from another screen", async ({
  agent,
  openApp,
}) => {
  const plus = refOf(await openApp(), '"+"');
  const opened = (await agent.call("sim_tap", { label: "About" })).text;
  expect(opened).toMatch(/\ncovered: \d+ more \("Expo Demo", "Count: 0", …\)/);
  const why = await refusal(agent, "covered", "sim_tap", { ref: plus });
  expect(why).toMatch(/by e\d+ dialog #modal, which holds e\d+ text "A small Expo app"/);
  await agent.call("sim_tap", { label: "Close" });
  await agent.call("sim_tap", { label: "Shop" });
  await refusal(agent, "stale_ref", "sim_tap", { ref: plus });
  const home = (await agent.call("sim_tap", { label: "Home" })).text;
  expect(home, "neither refusal touched the screen").toContain("Count: 0");
});

test("what lies under a banner is refused by the banner's name", async ({ agent, openAwkward }) => {
  expect(await openAwkward()).toMatch(/"Hidden offer" covered/);
  const why = await refusal(agent, "covered", "sim_tap", { label: "Hidden offer" });
  expect(why).toContain("Cookie banner");
});

test("a target is scrolled into view, even in the middle of a fling", async ({
  agent,
  openApp,
}) => {
  await openApp();
  expect((await agent.call("sim_scroll", { label: "Row 30" })).text).toMatch(
    /\ne\d+ text "Row 30"/,
  );
  await agent.call("sim_swipe", { x1: 0.5, y1: 0.4, x2: 0.5, y2: 0.7, settle: false });
  expect((await agent.call("sim_tap", { label: "+" })).text).toContain("Count: 1");
});

test("a drifting target is tapped once it holds still", async ({ agent, openAwkward }) => {
  await openAwkward();
  await agent.call("sim_tap", { label: "Drifter", settle: false });
  expect((await agent.call("sim_tap", { label: "Drifter" })).text).toContain(
    "caught when finished",
  );
});

test("each gesture arrives as itself", async ({ agent, openPhone }) => {
  await openPhone();
  for (const [gesture, seen] of [
    [{ kind: "long-press" }, "held"],
    [{ kind: "double-tap" }, "tapped twice"],
    [{ kind: "drag", toX: 1 / 6, toY: 0.25 }, "dragged to 67"],
    [{ kind: "pinch", scale: 2 }, "pinched by 2.0"],
  ] as const) {
    const { text } = await agent.call("sim_gesture", { id: "pad", ...gesture });
    expect(text).toContain(`"${seen}"`);
  }
});

test("a carousel scrolls sideways, and says where it ends", async ({ agent, openPhone }) => {
  expect(await openPhone()).toContain('right: 5 more ("Book 4", "Book 5", …)');
  expect((await agent.call("sim_tap", { label: "Book 7" })).text).toContain('"pressed Book 7"');
  const search = { direction: "left", within: "shelf", label: "Atlas" };
  expect(await refusal(agent, "not_found", "sim_scroll", search)).toContain("the end was reached");
  expect((await agent.call("sim_snapshot")).text).toMatch(/\ne\d+ button "Book 1"/);
});

test("a link that wraps is tapped on its own words, and a menu shows its choice", async ({
  agent,
  openAwkward,
}) => {
  expect(await openAwkward()).toContain('popupbutton "Country" ="France"');
  expect((await agent.call("sim_tap", { label: "Terms of Use" })).text).toContain(
    "followed #terms",
  );
});
