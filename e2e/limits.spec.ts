// Each limit at its value and one beyond, against servers whose memory is capped.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { WebSocket } from "ws";
import { PROTOCOL_VERSION } from "../in-app/src/inspector/protocol.ts";
import { stdioAgent } from "./support/agent.ts";
import { describeUi, type Shape, uiautomatorDump } from "./support/dumps.ts";
import { type Server, startServer } from "./support/product.ts";
import {
  installStandIns,
  patchStandIns,
  type StandIns,
  standInDevice,
} from "./support/stand-ins.ts";
import { test as base, expect } from "./support/test.ts";

const MIB = 2 ** 20;
const MEMORY_CAP = 512 * MIB;

interface Capped {
  server: Server;
  standIns: StandIns;
}

const test = base.extend<{ capped(model: "iphone" | "pixel"): Promise<Capped> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  capped: async ({}, use) => {
    const servers: Server[] = [];
    await use(async (model) => {
      const standIns = installStandIns(model);
      const env = { ...standIns.env, TOKIO_WORKER_THREADS: "4" };
      const args = model === "iphone" ? ["--backend", "axe"] : [];
      const server = await startServer({ env, project: standIns.folder, args });
      servers.push(server);
      // macOS enforces no such limit.
      if (process.platform === "linux") {
        execFileSync("prlimit", ["--pid", `${server.pid}`, `--data=${MEMORY_CAP}`]);
      }
      return { server, standIns };
    });
    for (const server of servers) expect(await server.stop(), server.stderr()).toBe(0);
  },
});

async function open(url: string): Promise<WebSocket> {
  const socket = new WebSocket(url).on("error", () => {});
  await once(socket, "open");
  return socket;
}

const closing = (socket: WebSocket) => new Promise((closed) => socket.once("close", closed));

test("a request or a viewer's message: 1 MiB", async ({ capped }) => {
  const { server, standIns } = await capped("iphone");
  const post = (bytes: number) => {
    const body = '{"button":"home","settle":false}'.padEnd(bytes);
    return fetch(`${server.url}/api/actions/button`, { method: "POST", body });
  };
  expect((await post(MIB)).status).toBe(200);
  expect((await post(MIB + 1)).status).toBe(413);

  const socket = await open(server.socketUrl);
  const message = '{"type":"button","button":"lock"}';
  socket.send(message.padEnd(MIB));
  await expect.poll(() => standInDevice(standIns).buttons).toHaveLength(2);
  socket.send(message.padEnd(MIB + 1));
  await closing(socket);
  await server.act("button", { button: "home", settle: false });
  expect(standInDevice(standIns).buttons).toEqual(["home", "lock", "home"]);
});

test("an MCP call on stdio: 1 MiB", async ({ capped }) => {
  const { server } = await capped("iphone");
  const agent = await stdioAgent({ server });
  const envelope = JSON.stringify({ text: "" }).length;
  const type = (bytes: number) => agent.attempt("sim_type", { text: "a".repeat(bytes - envelope) });
  expect((await type(MIB)).text).toMatch(/10,?000/);
  for (const bytes of [MIB + 1, 15 * MIB]) {
    expect(await type(bytes)).toMatchObject({
      isError: true,
      text: expect.stringContaining(`larger than ${MIB} bytes`),
    });
  }
  await agent.call("sim_button", { button: "home", settle: false });
  await agent.close();
});

for (const [model, dump] of [
  ["iphone", describeUi],
  ["pixel", uiautomatorDump],
] as const) {
  test(`${model}'s tree: 32 MiB, 50,000 elements, 512 levels`, async ({ capped }) => {
    const { server, standIns } = await capped(model);
    const treeFile = join(standIns.folder, "tree");
    let count = 0;
    const snapshot = async (shape: Shape) => {
      writeFileSync(treeFile, dump(shape));
      // A slow tree is read again only once the picture has changed.
      patchStandIns(standIns, {
        faults: { treeFile },
        devices: { 0: { scene: { count: count++ } } },
      });
      return (await server.act("snapshot")).text;
    };
    const largest = { elements: 50_000, levels: 512, bytes: 32 * MIB };
    expect(await snapshot(largest)).toContain('button "Item 1"');
    await snapshot({ elements: 600, levels: 512 });
    expect((await server.act("tree")).text).toContain('"Item 1"');
    const small = { elements: 600, levels: 3 };
    await expect(snapshot({ ...small, bytes: 32 * MIB + 1 })).rejects.toThrow("33554432 bytes");
    await expect(snapshot({ ...small, elements: 50_001 })).rejects.toThrow("50000 elements");
    await expect(snapshot({ ...small, levels: 513 })).rejects.toThrow("512 levels");
    expect(await snapshot(small)).toContain('button "Item 1"');
  });
}

test("a bridge's message: 32 MiB and 50,000 components, however deep", async ({ capped }) => {
  const { server } = await capped("iphone");
  const socket = await open(`${server.socketUrl}/bridge`);
  let [components, bytes] = [10, 0];
  const hosts = ["top-left", "top-right", "count", "increment"];
  socket.on("message", (request) => {
    const rows = Array.from({ length: components }, (_, id) => {
      const testId = hosts[components - id - 1] ?? null;
      const frame = testId && [0, 0, 402, 874];
      return [
        id,
        id ? id - 1 : null,
        id ? id - 1 : null,
        "View",
        null,
        Number(!!testId),
        frame,
        null,
        testId,
        null,
      ];
    });
    const react = { version: "19.1.0", mounted: true, recordsStacks: true };
    const reply = {
      run: "1",
      started: 0,
      age: 0,
      refreshed: 0,
      chunks: [],
      react,
      firstStack: 0,
      stacks: [],
      rows,
    };
    // In a string, which a debug build skips far sooner than it does white space.
    const head = JSON.stringify({ id: JSON.parse(`${request}`).id, result: reply, pad: "" });
    const message = Buffer.alloc(Math.max(bytes, head.length), "x");
    message.write(head.slice(0, -2));
    message.write('"}', message.length - 2);
    socket.send(message, { binary: false });
  });
  socket.send(JSON.stringify({ type: "hello", version: PROTOCOL_VERSION, platform: "ios" }));
  const search = () =>
    server.act("select_by_source", { fileName: "App.tsx", line: 1 }).catch(String);
  const searchedWhole = "nothing on screen was made in App.tsx";
  await expect.poll(search).toContain(searchedWhole);

  [components, bytes] = [50_000, 32 * MIB];
  // On a busy machine, so much may miss the deadline for an app's answer.
  await expect.poll(search).toContain(searchedWhole);
  bytes = 0;
  expect((await server.act("snapshot")).text).toContain("#increment");
  components = 50_001;
  await expect.poll(search).toContain("more than 50000 components");
  [components, bytes] = [10, 32 * MIB + 1];
  await Promise.all([search(), closing(socket)]);
  expect((await server.act("snapshot")).text).toContain("#increment");
});

test("typed text: 10,000 characters", async ({ capped }) => {
  const { server, standIns } = await capped("iphone");
  const text = "😀".repeat(10_000);
  await server.act("fill", { id: "name", text });
  for (const action of ["type", "fill"]) {
    const longer = { text: `${text}a`, ...(action === "fill" && { id: "name" }) };
    await expect(server.act(action, longer)).rejects.toThrow("longer than 10000 characters");
  }
  expect(standInDevice(standIns).scene.name).toBe(text);
});

test("a source file: 8 MiB", async ({ capped }) => {
  const { server, standIns } = await capped("iphone");
  const file = join(standIns.folder, "Large.tsx");
  const read = (content: string, line: number) => {
    writeFileSync(file, content);
    return server.act("source", { file, line });
  };
  const lastLine = "export default App;";
  const blank = 8 * MIB - lastLine.length;
  expect((await read("\n".repeat(blank) + lastLine, blank + 1)).text).toContain(lastLine);
  expect((await read(lastLine.padEnd(8 * MIB, "x"), 1)).text).toContain(lastLine);
  await expect(read("\n".repeat(8 * MIB + 1), 1)).rejects.toThrow("larger than 8 MiB");
});

test("queued actions: 256 a device", async ({ capped }) => {
  const { server, standIns } = await capped("iphone");
  const press = () => server.act("button", { button: "home", settle: false });
  await press();
  patchStandIns(standIns, { faults: { hang: ["axe button"] } });
  const presses = Array.from({ length: 257 }, () => press().then(() => "pressed", String));
  expect(await Promise.race(presses)).toMatch(/256 actions are already queued.*"inputSent":false/);
  patchStandIns(standIns, { faults: { hang: [] } });
  expect((await Promise.all(presses)).filter((it) => it === "pressed")).toHaveLength(256);
  expect(standInDevice(standIns).buttons).toHaveLength(1 + 256);
});
