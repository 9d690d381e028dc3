// A recording loses no key and no scroll, and says what it cannot replay.

import { openViewer } from "./studio/socket.ts";
import type { Agent } from "./support/agent.ts";
import { servePage } from "./support/page.ts";
import { test as base, expect } from "./support/test.ts";

const PAGE = `<!doctype html><meta name=viewport content="width=device-width">
<input aria-label=Name><input aria-label=City value=Oslo>
<input aria-label="New password *" type=password data-testid=kit-input-7>
<button>Save</button>
<div id=list style="height: 600px; overflow: auto"><div style="height: 20000px; position: relative"></div></div>
<script>
  list.onscroll = () => {
    const first = Math.floor(list.scrollTop / 100);
    const rows = list.firstChild;
    for (const row of [...rows.children]) if (row.value < first || row.value > first + 6) row.remove();
    for (let n = first; n <= first + 6; n++) {
      if ([...rows.children].some((row) => row.value == n)) continue;
      const style = "position: absolute; height: 100px; width: 100%; top: " + n * 100 + "px";
      rows.insertAdjacentHTML("beforeend", "<button value=" + n + " style='" + style + "'>Row " + n);
    }
  };
  list.onscroll();
</script>`;
const [A, V, X, BACKSPACE, HOME, END, LEFT] = [4, 25, 27, 42, 74, 77, 80];
const [CONTROL, SHIFT, COMMAND] = [224, 225, 227];

const test = base.extend<{ recording: { agent: Agent; socketUrl: string } }>({
  recording: async ({ serve, connect }, use) => {
    const page = await servePage(PAGE);
    const server = await serve({ device: page.device });
    const agent = await connect({ server });
    await agent.call("sim_flow", { action: "record" });
    await use({ agent, socketUrl: server.socketUrl });
    page.close();
  },
});

async function stop(agent: Agent): Promise<string> {
  const { text } = await agent.call("sim_flow", { action: "stop" });
  return text.split("- launchApp\n")[1] ?? text;
}

const holds = async (agent: Agent, code: string) =>
  /^true\b/m.test((await agent.call("sim_eval", { code })).text);

async function replay(agent: Agent) {
  const { text } = await agent.call("sim_flow", { action: "run", waitMs: 110_000 });
  expect(text).toMatch(/passed: \d+ steps/);
}

test("editing keys and shortcuts replay to the same text", async ({ recording: { agent } }) => {
  const press = (keycode: number, ...modifiers: number[]) =>
    agent.call("sim_key", { keycode, modifiers });
  const type = (text: string) => agent.call("sim_type", { text });
  await agent.call("sim_tap", { label: "Name" });
  await type("wrong");
  await press(A, CONTROL);
  await type("imm");
  await press(BACKSPACE);
  await press(HOME);
  await type("K");
  await press(LEFT, SHIFT);
  await press(X, CONTROL);
  await agent.call("sim_tap", { label: "City" });
  await press(HOME);
  await press(V, CONTROL);
  await press(END);
  await agent.call("sim_device", { action: "clipboard", value: " Nord" });
  await press(V, COMMAND);
  await agent.call("sim_tap", { label: "New password" });
  await type("unter2");
  await press(HOME);
  await type("h");
  await agent.call("sim_tap", { label: "Name" });
  await press(A, COMMAND);
  await type("Ada");

  expect(await stop(agent)).toBe(`\
- tapOn: Name
- inputText: Kim
- repeat:
    times: 2
    commands:
      - pressKey: Remote Dpad Left
- pressKey: Shift+Left
- pressKey: Control+X
- tapOn: City
- pressKey: Keyboard Home
- pressKey: Control+V
- pressKey: End
- inputText: " Nord"
- tapOn:
    id: kit-input-7
- inputText: \${NEW_PASSWORD}
- tapOn: Name
- eraseText: all
- inputText: Ada`);
  const values = `[...document.querySelectorAll("input")].map((it) => it.value).join()`;
  const isRight = `${values} === "Ada,KOslo Nord,hunter2"`;
  expect(await holds(agent, isRight), "as recorded").toBe(true);
  await replay(agent);
  expect(await holds(agent, isRight), "as replayed").toBe(true);
});

test("a wheel scroll is kept when what comes next was in view", async ({ recording }) => {
  const { agent, socketUrl } = recording;
  const viewer = await openViewer(socketUrl);
  viewer.send({ type: "wheel", x: 0.5, y: 0.6, dx: 0, dy: 0.4 });
  await expect
    .poll(async () => (await agent.call("sim_flow", { action: "status" })).text)
    .toContain("swipe");
  await agent.call("sim_tap", { label: "Save" });
  viewer.socket.close();
  expect(await stop(agent)).toMatch(/^- swipe:\n( .*\n)+- tapOn: Save$/);
  await replay(agent);
  expect(await holds(agent, "list.scrollTop > 200")).toBe(true);
});

test("a long scroll gets time, and each later row a search", async ({ recording: { agent } }) => {
  await agent.call("sim_scroll", { label: "Row 45" });
  await agent.call("sim_tap", { label: "Row 45" });
  await agent.call("sim_tap", { label: "Row 44" });
  expect((await stop(agent)).replace(/timeout: ([3-9]|\d\d)0000/, "timeout: longer")).toBe(`\
- scrollUntilVisible:
    element: Row 45
    direction: DOWN
    timeout: longer
- tapOn: Row 45
- scrollUntilVisible:
    element: Row 44
    direction: UP
- tapOn: Row 44`);
  await replay(agent);
});

test("code and stubs leave a comment, and reading does not", async ({ recording: { agent } }) => {
  await agent.call("sim_eval", { code: "list.remove()" });
  await agent.attempt("sim_eval", { code: "missing()" });
  await agent.call("sim_network", { action: "stub", url: "*/orders", status: 500 });
  await agent.call("sim_network", { action: "list" });
  expect((await stop(agent)).split("\n")).toEqual([
    '# Not recorded: evaluated "list.remove()"',
    '# Not recorded: evaluated "missing()"',
    expect.stringMatching(/^# Not recorded: stubbed .*\/orders/),
  ]);
});
