// Who may reach the server. Every request here goes to a server that the test itself started.

import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { httpAgent } from "./support/agent.ts";
import { servePage } from "./support/page.ts";
import { temporaryFolder } from "./support/paths.ts";
import type { Environment } from "./support/process.ts";
import { cli, type Server } from "./support/product.ts";
import { expect, test } from "./support/test.ts";

const TOKEN = "correct-horse-battery";
const MIB = 1024 * 1024;
const PATHS = [
  ...["/", "/classic", "/health", "/assets/any.js", "/mcp", "/bridge", "/stream.h264"],
  ...["/stream.mjpeg", "/snapshot.jpg", "/api/config", "/api/tree", "/api/source"],
  ...["/api/openapi.json", "/api/actions/device", "/api/recording.mp4"],
];
const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
};

/** Unlike `fetch`, this can send any header. */
async function status(server: Server, path: string, headers: Environment = {}): Promise<number> {
  const sent = request(server.url + path, { headers }).end();
  const [response] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
  (response as IncomingMessage).socket.destroy();
  return response.statusCode;
}

async function expectEverywhere(server: Server, headers: Environment, expected: number) {
  for (const path of PATHS) {
    expect(await status(server, path, headers), path).toBe(expected);
    expect(await status(server, path, { ...UPGRADE, ...headers }), `${path} socket`).toBe(expected);
  }
}

test("a foreign Host or Origin is refused on every route and socket", async ({ serve }) => {
  const server = await serve();
  const { port } = new URL(server.url);
  for (const host of [`rebound.test:${port}`, `localhost.rebound.test:${port}`]) {
    await expectEverywhere(server, { host, origin: `http://${host}` }, 403);
  }
  for (const origin of ["https://other.test", "null", `http://127.0.0.1.other.test:${port}`]) {
    await expectEverywhere(server, { origin }, 403);
  }
  await expectEverywhere(server, { "sec-fetch-site": "cross-site" }, 403);
  expect(await status(server, "/", { ...UPGRADE, origin: "http://127.0.0.1:1" })).toBe(403);

  for (const host of [`localhost:${port}`, `127.0.0.1:${port}`, `[::1]:${port}`]) {
    expect(await status(server, "/health", { host, origin: `http://${host}` })).toBe(200);
  }
  expect(await status(server, "/", { ...UPGRADE, origin: server.url })).toBe(101);
});

test("a link from another site opens the studio, and nothing else", async ({ serve }) => {
  const server = await serve();
  const link = { "sec-fetch-site": "cross-site", accept: "text/html" };
  expect(await status(server, "/", link)).toBe(200);
  expect(await status(server, "/snapshot.jpg", link)).toBe(403);
});

test("only the bridge answers to an emulator's name for this computer", async ({ serve }) => {
  const server = await serve();
  const host = `10.0.2.2:${new URL(server.url).port}`;
  const emulator = { ...UPGRADE, host, origin: `http://${host}` };
  expect(await status(server, "/bridge", emulator)).toBe(101);
  expect(await status(server, "/", emulator)).toBe(403);
});

test("listening beyond loopback is refused without a token", async () => {
  const refused = await cli(["serve", "--no-open", "--port", "0", "--host", "0.0.0.0"]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("--token") });
  expect((await cli(["serve", "--no-open", "--port", "0", "--token", "short"])).status).toBe(2);
});

test("with a token, every route and socket demands it", async ({ serve, connect }) => {
  const env = { HOME: temporaryFolder() };
  const server = await serve({ args: ["--token", TOKEN], env });
  await expectEverywhere(server, {}, 401);
  await expectEverywhere(server, { authorization: `Bearer ${TOKEN}x` }, 401);
  const bearer = { authorization: `Bearer ${TOKEN}` };
  await expectEverywhere(server, { ...bearer, origin: "https://other.test" }, 403);
  expect(await status(server, "/health", { ...bearer, host: "studio.test" })).toBe(200);
  expect(await status(server, `/?token=${TOKEN}`, UPGRADE)).toBe(101);

  const list = ["device", "list"];
  expect((await server.cli(...list)).stderr).toContain("AGENT_SIM_TOKEN");
  const named = { SIM_PREVIEW_URL: server.url, AGENT_SIM_TOKEN: TOKEN };
  for (const way of [named, { SIM_PREVIEW_URL: `${server.url}/?token=${TOKEN}` }, env]) {
    expect((await cli(list, { env: way })).status).toBe(0);
  }
  await (await connect({ env: named })).call("sim_device", { action: "list" });
  await expect(httpAgent(server)).rejects.toThrow("needs its token");
  const agent = await httpAgent(server, TOKEN);
  await agent.call("sim_device", { action: "list" });
  await agent.close();

  const folder = join(env.HOME, ".agent-simulator/servers");
  const modes = readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777);
  expect(modes).toEqual([0o600]);
});

test("the sign-in link signs a browser in, even from another site", async ({ serve, page }) => {
  const server = await serve({ env: { AGENT_SIM_TOKEN: TOKEN } });
  expect((await page.goto(server.url))?.status()).toBe(401);

  const chat = await servePage(`<a href="${JSON.parse(server.stdout()).signInUrl}">open</a>`);
  await page.goto(chat.url.replace("127.0.0.1", "localhost"));
  const studio = page.waitForResponse(`${server.url}/`);
  await page.getByText("open").click();
  expect((await studio).status()).toBe(200);
  await page.waitForURL(`${server.url}/`);
  expect(await page.evaluate(async () => (await fetch("/health")).text())).toBe("ok");
  expect(await page.evaluate(() => document.cookie)).toBe("");
  chat.close();
});

test("only an allowed site can frame the studio or call the server", async ({ serve, page }) => {
  const [friend, stranger] = [await servePage("<body>"), await servePage("<body>")];
  const server = await serve({ args: ["--allow-origin", friend.url] });
  async function tryFrom(site: string) {
    await page.goto(site);
    const answer = await page.evaluate(async (url) => {
      const frame = Object.assign(document.createElement("iframe"), { src: url });
      await new Promise((loaded) =>
        document.body.appendChild(frame).addEventListener("load", loaded),
      );
      const headers = { "content-type": "application/json" };
      const call = { method: "POST", headers, body: '{"action":"list"}' };
      return fetch(`${url}/api/actions/device`, call).then(({ status }) => status, String);
    }, server.url);
    return { answer, framed: page.frames().some((frame) => frame.url().startsWith(server.url)) };
  }
  expect(await tryFrom(friend.url)).toEqual({ answer: 200, framed: true });
  expect(await tryFrom(stranger.url)).toEqual({ answer: expect.any(String), framed: false });

  const policy = (await fetch(server.url)).headers.get("content-security-policy");
  expect(policy).toContain("frame-ancestors 'self' vscode-webview: vscode-file:");
  expect((await cli(["serve", "--allow-origin", "https://*.other.test"])).status).toBe(2);
});

test("a request of 1 MiB is served, and one byte more is refused", async ({ serve }) => {
  const server = await serve();
  async function post(path: string, bytes: number, declared: boolean): Promise<number> {
    const accept = "application/json, text/event-stream";
    const framing = declared ? { "content-length": bytes } : { "transfer-encoding": "chunked" };
    const headers = { accept, "content-type": "application/json", ...framing };
    const sent = request(server.url + path, { method: "POST", headers, agent: false });
    // A declared size is judged before any of the body has arrived.
    if (declared && bytes > MIB) sent.flushHeaders();
    else sent.end('{"action":"list"}'.padEnd(bytes));
    const [response] = await once(sent, "response");
    sent.on("error", () => {}).destroy();
    return response.statusCode;
  }
  for (const declared of [true, false]) {
    expect(await post("/api/actions/device", MIB, declared)).toBe(200);
    expect(await post("/api/actions/device", MIB + 1, declared)).toBe(413);
    expect(await post("/mcp", MIB + 1, declared)).toBe(413);
  }
});
