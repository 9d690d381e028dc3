// Every kind of field is named, set and read back.

import { refusal, test } from "./support/driving.ts";
import { expect } from "./support/test.ts";

test("a field is filled by the text above it", async ({ agent, openPage }) => {
  expect(await openPage("fields")).toMatch(/\ne\d+ textfield "Email"\n/);
  const { text } = await agent.call("sim_fill", { label: "Email", text: "kim@example.com" });
  expect(text).toContain('textfield "Email" ="kim@example.com"');
});

test("a picked value is set with its events, or refused with the right form", async ({
  agent,
  openPage,
}) => {
  await openPage("fields");
  for (const [label, text, value = text] of [
    ["Day", "2027-03-09"],
    ["Hour", "14:30"],
    ["Tint", "#1a2b3c"],
    ["Volume", "7"],
    ["Country", "spain", "es"],
  ]) {
    expect((await agent.call("sim_fill", { label, text })).text).toContain(`"changed to ${value}"`);
  }
  for (const [label, text, advice] of [
    ["Day", "9 March", "2027-03-09"],
    ["Volume", "11", "up to 10"],
    ["Country", "Peru", '"France", "Spain"'],
  ] as const) {
    expect(await refusal(agent, "invalid", "sim_fill", { label, text })).toContain(advice);
  }
  expect((await agent.call("sim_snapshot")).text).toContain('"Day" ="2027-03-09"');
});

test("a recording of picked values replays", async ({ agent, openPage }) => {
  await openPage("fields");
  await agent.call("sim_flow", { action: "record", overwrite: true });
  await agent.call("sim_fill", { label: "Day", text: "2027-03-09" });
  await agent.call("sim_fill", { label: "Country", text: "Spain" });
  await agent.call("sim_tap", { label: "Gift wrap" });
  const { text } = await agent.call("sim_flow", { action: "stop" });
  await openPage("fields");
  await agent.call("sim_flow", { action: "run", yaml: text.slice(text.indexOf("- tapOn")) });
  expect((await agent.call("sim_snapshot")).text).toMatch(
    /"Day" ="2027-03-09".*"Country" ="Spain".*checkbox "Gift wrap" on/s,
  );
});

test("a code goes across its boxes, also when they are full", async ({ agent, openPage }) => {
  await openPage("fields");
  for (const text of ["4821", "9930"]) {
    const filled = await agent.call("sim_fill", { label: "Code", text });
    expect(filled.text).toContain(`"code ${text}"`);
    expect(filled.text).not.toContain("warning");
  }
});

test("a revealed password stays hidden, and a spinner can be waited out", async ({
  agent,
  openPage,
}) => {
  expect(await openPage("fields")).toMatch(/\ne\d+ progress$/);
  await agent.call("sim_flow", { action: "run", yaml: "- assertVisible: progress" });
  await agent.call("sim_fill", { label: "PIN", text: "hunter2" });
  await agent.call("sim_tap", { label: "Reveal" });
  await agent.call("sim_wait", { label: "progress", gone: true });
  for (const read of ["sim_snapshot", "sim_tree"]) {
    expect((await agent.call(read)).text).not.toContain("hunter2");
  }
});
