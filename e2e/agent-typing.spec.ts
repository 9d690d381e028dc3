// The exact text arrives, or the answer says what did.

import { refusal, test } from "./support/driving.ts";
import { expect } from "./support/test.ts";

test("awkward text reaches React's state unchanged", async ({ agent, openApp }) => {
  await openApp();
  for (const text of ["Grüße 你好 👩‍💻", "--help", "100%s", "trailing  "]) {
    await agent.call("sim_fill", { label: "Your name", text, submit: true });
    const rows = (await agent.call("sim_tree", { flat: true })).json<object[]>();
    expect(rows).toContainEqual(expect.objectContaining({ label: `Hello, ${text}!` }));
  }
});

test("a line break arrives where it can, and is refused where not", async ({
  agent,
  openAwkward,
}) => {
  await openAwkward();
  await refusal(agent, "no text field has the focus", "sim_type", { text: "lost" });
  const notes = await agent.call("sim_fill", { label: "Notes", text: "one\ntwo" });
  expect(notes.text).toContain(String.raw`="one\ntwo"`);

  await agent.call("sim_fill", { label: "Phone", text: "12" });
  await refusal(agent, "line break", "sim_type", { text: "3\n4" });
  await refusal(agent, "line break", "sim_fill", { label: "Phone", text: "3\n4" });
  await refusal(agent, "10000", "sim_type", { text: "3".repeat(10_001) });
  expect((await agent.call("sim_snapshot")).text).toMatch(/"Phone" #phone ="12"/);
});

test("a dropped keystroke is repaired once, and both values are told", async ({
  agent,
  openAwkward,
}) => {
  await openAwkward();
  const { text } = await agent.call("sim_fill", { id: "lossy", text: "maze@example.com" });
  expect(text).toContain('="maze@example.com"');
  expect(text).toContain('first read "mae@example.com"');
});

test("a field that formats is reported, and one that resists fails", async ({
  agent,
  openAwkward,
}) => {
  await openAwkward();
  const { text } = await agent.call("sim_fill", { label: "Phone", text: "5551234" });
  expect(text).toMatch(/formats its input: "5551234" was typed, and it holds "\(555\) 1234"/);
  const why = await refusal(agent, "failed", "sim_fill", { label: "Frozen", text: "water" });
  expect(why).toMatch(/typed: "water"\s+holds: "ice"/);
  const cut = { label: "Zip", text: "1234567", submit: true };
  expect(await refusal(agent, "failed", "sim_fill", cut)).toContain('holds: "12345"');
  await refusal(agent, "did not take the focus", "sim_fill", { label: "Due date", text: "9" });
  expect((await agent.call("sim_snapshot")).text).toContain('"Zip" ="12345"');
});

test("a secure field is repaired but never echoed", async ({ agent, openAwkward }) => {
  for (const [tool, naming] of Object.entries({ sim_fill: { label: "Secret" }, sim_type: {} })) {
    await openAwkward();
    await agent.call("sim_tap", { label: "Secret" });
    const entered = await agent.call(tool, { ...naming, text: "hunter2" });
    expect(entered.text).toContain("entered again");
    const reads = ["sim_snapshot", "sim_tree", "sim_logs"].map((read) => agent.call(read));
    for (const { text } of [entered, ...(await Promise.all(reads))]) {
      expect(text).not.toMatch(/hunter2|huter2/);
    }
  }
});
