// An agent's loop on the example app: one call a step, and each answer says what changed.

import { refOf, refusal, test } from "./support/driving.ts";
import { expect } from "./support/test.ts";

type FlatRow = { type: string; label: string | null; value: string | null; id?: string };

test("a client of the Node tool counts and greets", async ({ agent, openApp }) => {
  await openApp();
  const read = async () => (await agent.call("sim_tree", { flat: true })).json<FlatRow[]>();
  const labels = async () => (await read()).map((row) => row.label);
  expect(await labels()).toEqual(expect.arrayContaining(["Count: 0", "+", "Hello!", "Your name"]));

  const tapped = await agent.call("sim_tap_by_label", { label: "+" });
  expect(tapped.json()).toMatchObject({ ok: true, matched: { label: "+", type: "Button" } });
  await agent.call("sim_tap_by_label", { label: "Your name", type: "TextField" });
  expect((await agent.call("sim_type", { text: "hello agent" })).texts[0]).toBe("typed 11 char(s)");
  expect((await agent.call("sim_key", { keycode: 40 })).texts[0]).toBe("pressed HID 40");
  expect(await labels()).toEqual(expect.arrayContaining(["Count: 1", "Hello, hello agent!"]));
});

test("a tap answers with the difference, and refs outlive it", async ({ agent, openApp }) => {
  const snapshot = await openApp();
  expect(snapshot).toMatch(/^Web \(.+\) · Expo Demo · 402x874 portrait\n/);
  expect(snapshot).toMatch(/\nbelow: \d+ more \("Row \d+"/);
  expect(snapshot, "the inactive tab is mounted, but hidden").not.toContain("Buy now");

  const [plus, count] = [refOf(snapshot, '"+"'), refOf(snapshot, "#count")];
  for (const expected of [1, 2]) {
    const [headline, ...changes] = (await agent.call("sim_tap", { ref: plus })).text.split("\n");
    expect(headline).toMatch(new RegExp(`^tapped ${plus} button "\\+"; settled in \\d+ ms`));
    expect(changes).toEqual([expect.stringContaining(`${count} text "Count: ${expected}"`)]);
  }
  const flipped = await agent.call("sim_tap", { id: "notifications" });
  expect(flipped.text).toContain('switch "Notifications" #notifications on');
  expect(flipped.text).toContain("Alerts are on");
});

test("a timer's and a request's updates are in the same result", async ({ agent, openApp }) => {
  await openApp("/after/400");
  await agent.call("sim_tap", { label: "Shop" });
  expect((await agent.call("sim_tap", { id: "save" })).text).toContain('"Saved: 1"');
  expect((await agent.call("sim_tap", { id: "check-stock" })).text).toContain('"Stock: batch ');
});

test("a spinner that does not stop is a warning, and its end leads the next result", async ({
  agent,
  demo,
  openApp,
  site,
}) => {
  await openApp("/held");
  await agent.call("sim_tap", { label: "Shop" });
  const waiting = (await agent.call("sim_tap", { id: "check-stock" })).text;
  expect(waiting).toContain("not settled");
  expect(waiting).toContain("#spinner");
  // Expo starts a timer when Metro confirms Fast Refresh, which a cold Metro does late.
  expect(waiting).toMatch(/warning: 1 request(, 1 timer)? and 1 animation pending/);
  expect((await agent.call("sim_tap", { id: "buy-button" })).text).toContain("; settled in");

  site.release("at last");
  await demo.act("wait", { id: "spinner", gone: true });
  const next = (await agent.call("sim_tap", { id: "buy-button" })).text;
  expect(next).toMatch(/^since your last result:\n.*"Stock: at last".*\ntapped .*"Orders: 2"/s);
});

test("the app's errors come with the action that caused them", async ({ agent, openApp, site }) => {
  await openApp("/broken");
  await agent.call("sim_tap", { label: "Shop" });
  const cursor = Number((await agent.call("sim_logs")).text.match(/cursor: (\d+)/)?.[1]);
  const signIn = (await agent.call("sim_tap", { label: "Sign in" })).text;
  expect(signIn, "a pressed button's style comes and goes").toContain("\nno change\n");
  expect(signIn).toMatch(/console error: Sign-in failed: .* \(Account\.tsx:\d+\)/);
  const check = (await agent.call("sim_tap", { label: "Check stock" })).text;
  expect(check).toMatch(/^r\d+ GET \/broken 500 StockCheck\.tsx:\d+$/m);
  expect(check).not.toContain("Sign-in failed");

  const logs = (await agent.call("sim_logs", { since: cursor, origin: "network" })).text;
  expect(logs.split("\n")).toEqual([
    expect.stringContaining(`GET ${site.url}/broken failed: HTTP 500 (StockCheck.tsx:`),
    expect.stringMatching(/^cursor: \d+$/),
  ]);
});

test("exceptions are reported, and a confirm waits for its answer", async ({
  agent,
  openAwkward,
}) => {
  await openAwkward();
  expect((await agent.call("sim_tap", { label: "Throw" })).text).toContain("Uncaught TypeError");
  const nagged = (await agent.call("sim_tap", { label: "Nag" })).text;
  expect(nagged).toMatch(/\nconsole error: cause\nconsole error: effect, 20 times$/);
  const asked = (await agent.call("sim_tap", { label: "Ask" })).text;
  expect(asked).toContain('text "Are you sure?"');
  expect((await agent.call("sim_tap", { label: "Cancel" })).text).toContain("confirmed: false");
});

test("input without effect says so, and at last points to doctor", async ({
  agent,
  openAwkward,
}) => {
  await openAwkward();
  const tap = async () => (await agent.call("sim_tap", { label: "Dead" })).text;
  const [first, , third] = [await tap(), await tap(), await tap()];
  expect(first).toContain("no change");
  expect(first).not.toContain("doctor");
  expect(third).toContain("agent-simulator doctor");

  const tinted = (await agent.call("sim_tap", { label: "Tint" })).text;
  expect(tinted, "a colour is not in the tree").toContain("the app redrew something");
  const astray = (await agent.call("sim_tap", { x: 0.9, y: 0.95 })).text;
  expect(astray).toMatch(/no change\nwarning: no element is at that point$/);
});

test("calls that are sent together arrive in order", async ({ agent, openApp }) => {
  await openApp();
  const [, , submitted] = await Promise.all([
    agent.call("sim_gesture", { kind: "long-press", id: "name", holdMs: 200 }),
    agent.call("sim_type", { text: "in order" }),
    agent.call("sim_key", { keycode: 40 }),
  ]);
  expect(submitted.text).toContain("Hello, in order!");
});

test("waiting ends in a clear timeout", async ({ agent, openAwkward }) => {
  await openAwkward();
  const input = { id: "last", value: "something else", timeoutMs: 100 };
  expect(await refusal(agent, "timeout", "sim_wait", input)).toContain("nothing pressed");
});
