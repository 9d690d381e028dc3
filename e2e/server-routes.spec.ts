// The HTTP API on a real web device, in the shapes that the Node tool's clients expect.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ServedPage, serveCounterPage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import { type Server, startServer } from "./support/product.ts";
import { expect, test } from "./support/test.ts";

let app: ServedPage;
let server: Server;
let project: string;

test.beforeAll(async () => {
  app = await serveCounterPage();
  project = temporaryFolder();
  const env = { SP_FPS: "500", SP_QUALITY: " 40 ", SP_SCALE: "", SP_CAPTURE: "bgra" };
  server = await startServer({ device: app.device, project, env });
});

test.afterAll(async () => {
  await server.stop();
  app.close();
});

function post(action: string, body: string, client = "test"): Promise<Response> {
  const headers = { "agent-simulator-client": client };
  return fetch(`${server.url}/api/actions/${action}`, { method: "POST", headers, body });
}

/** Reads parts by their declared length, as a strict client does. */
async function* jpegParts(url: string): AsyncGenerator<Buffer> {
  const response = await fetch(url);
  expect(response.headers.get("content-type")).toBe("multipart/x-mixed-replace; boundary=frame");
  const head = /^(?:\r\n)?--frame\r\nContent-Type: image\/jpeg\r\nContent-Length: (\d+)\r\n\r\n/;
  let pending = Buffer.alloc(0);
  for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const found = head.exec(pending.toString("latin1", 0, 100));
      const end = found ? found[0].length + Number(found[1]) : Number.POSITIVE_INFINITY;
      if (!found || pending.length < end) break;
      yield pending.subarray(found[0].length, end);
      pending = pending.subarray(end);
    }
  }
}

test("config names the device, the clamped settings and the active mode", async () => {
  const config = await (await fetch(`${server.url}/api/config`)).json();
  expect(config).toMatchObject({
    streamKind: "mjpeg",
    simulator: { udid: app.device },
    capture: { fps: 60, quality: 40, scale: 0.33, mode: "mjpeg" },
  });
  const snapshot = await fetch(config.snapshotUrl);
  expect(snapshot.headers.get("content-type")).toBe("image/jpeg");
  expect(Buffer.from(await snapshot.arrayBuffer()).toString("hex")).toMatch(/^ffd8.+ffd9$/);
});

test("MJPEG starts with a picture, and sends another when the screen changes", async () => {
  const parts = jpegParts(`${server.url}/stream.mjpeg`);
  const first = (await parts.next()).value;
  expect(first.toString("hex")).toMatch(/^ffd8.+ffd9$/);
  await server.act("tap", { label: "+" });
  expect((await parts.next()).value.equals(first)).toBe(false);
  await parts.return(undefined);
});

test("a browser draws the MJPEG stream of a still screen", async ({ page }) => {
  await page.goto(`${server.url}/health`);
  const width = await page.evaluate(async () => {
    const image = document.body.appendChild(Object.assign(new Image(), { src: "/stream.mjpeg" }));
    await new Promise((loaded) => image.addEventListener("load", loaded));
    return image.naturalWidth;
  });
  expect(width).toBeGreaterThan(300);
});

test("the tree has the shape of describe-ui, and is never cached", async () => {
  const response = await fetch(`${server.url}/api/tree`);
  expect(response.headers.get("cache-control")).toBe("no-store");
  const tree = await response.json();
  expect(tree[0].frame).toEqual({ x: 0, y: 0, width: 402, height: 874 });
  expect(JSON.stringify(tree)).toContain('"AXLabel":"Your name"');
});

test("source counts lines from 0, and comes only from the project", async () => {
  const [inside, outside] = [join(project, "App.tsx"), join(temporaryFolder(), "Other.tsx")];
  for (const file of [inside, outside]) writeFileSync(file, "zero\none\ntwo\nthree\nfour");
  const get = (query: Record<string, string>) =>
    fetch(`${server.url}/api/source?${new URLSearchParams(query)}`);
  expect(await (await get({ file: inside, line: "2", context: "1" })).json()).toMatchObject({
    startLine0: 1,
    endLine0: 4,
    targetLine0: 2,
    lines: ["one", "two", "three"],
    language: "typescript",
  });
  expect((await get({ file: inside, context: "999" })).status).toBe(200);
  expect((await get({})).status).toBe(400);
  expect((await get({ file: "App.tsx" })).status).toBe(400);
  expect((await get({ file: join(project, "Absent.tsx") })).status).toBe(404);
  const refused = await get({ file: outside });
  expect([refused.ok, await refused.json()]).toMatchObject([false, { error: expect.any(String) }]);
});

test("malformed calls get a status, a code and a next step", async () => {
  for (const [action, body, status, words] of [
    ["tap", '{"x": 0.5', 400, "not JSON"],
    ["tap", "[".repeat(100_000), 400, "not JSON"],
    ["tap", "[]", 400, "JSON object"],
    ["tap", '{"x": 7, "y": 0}', 400, "`x` must be"],
    ["tap", '{"ref": "e9999"}', 409, "e9999"],
    ["tip", "{}", 404, "no action"],
  ] as const) {
    const response = await post(action, body);
    expect([response.status, (await response.json()).error]).toMatchObject([
      status,
      { message: expect.stringContaining(words), nextStep: expect.any(String), inputSent: false },
    ]);
  }
  for (const body of ["", "\uFEFF{}\r\n"]) expect((await post("snapshot", body)).status).toBe(200);
  expect((await fetch(`${server.url}/api/unknown`)).status).toBe(404);
});

test("each named client keeps its own device", async () => {
  const second = `web2:${app.url}`;
  const deviceOf = async (client: string) =>
    (await (await post("info", "{}", client)).json()).data.simulator.udid;
  await post("device", JSON.stringify({ action: "select", device: second }), "kim");
  expect([await deviceOf("kim"), await deviceOf("lee")]).toEqual([second, app.device]);
  const config = await fetch(`${server.url}/api/config?device=${encodeURIComponent(second)}`);
  expect((await config.json()).simulator.udid).toBe(second);
});

test("OpenAPI has every tool's schema, and no loose reference", async ({ connect }) => {
  const text = await (await fetch(`${server.url}/api/openapi.json`)).text();
  const document = JSON.parse(text);
  for (const tool of (await (await connect({ server })).client.listTools()).tools) {
    const { requestBody } = document.paths[`/api/actions/${tool.name.slice("sim_".length)}`].post;
    expect(requestBody.content["application/json"].schema).toEqual(tool.inputSchema);
  }
  const references = [...text.matchAll(/"\$ref":"#\/([^"]+)"/g)].map(([, path]) => `${path}`);
  expect(references).toContain("components/schemas/ActionResult");
  for (const path of references) expect(document).toHaveProperty(path.split("/"));
});
