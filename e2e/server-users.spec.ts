// Other accounts on the same computer. Every request goes to a server that the test started.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Server } from "./support/product.ts";
import { expect, test } from "./support/test.ts";

const OTHER_USER = 54_321;
const UPGRADE = [
  ...["Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13"],
  "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
].flatMap((header) => ["-H", header]);

/** The body, then the status. */
async function curl(server: Server, path: string, uid?: number, ...more: string[]) {
  const args = ["-qs", "--noproxy", "*", "-m", "60", "-w", " %{http_code}", ...more];
  const options = { uid, gid: uid, cwd: "/" };
  return (await promisify(execFile)("curl", [...args, server.url + path], options)).stdout;
}

test("the user's own programs need no token, on any kind of socket", async ({ serve }) => {
  const server = await serve();
  const { port } = new URL(server.url);
  expect(await curl(server, "/health")).toBe("ok 200");
  const mapped = ["--connect-to", `::[::ffff:127.0.0.1]:${port}`];
  expect(await curl(server, "/health", undefined, ...mapped)).toBe("ok 200");
  expect(await curl({ ...server, url: `http://localhost:${port}` }, "/health")).toBe("ok 200");
});

test("another user is refused everywhere, unless they have the token", async ({ serve }) => {
  test.skip(process.getuid?.() !== 0, "only root can run a program as another user");
  const server = await serve();
  const refusal = /only programs of the user who started it.*AGENT_SIM_TOKEN.* 403$/;
  for (const [path, ...more] of [
    ["/"],
    ["/health", "-H", "Authorization: Bearer a-guessed-key"],
    ["/api/source?file=/App.tsx"],
    ["/api/lease"],
    ["/api/actions/device", "-d", '{"action":"list"}'],
    ["/mcp", "-d", "{}"],
    ["/", ...UPGRADE],
    ["/bridge", ...UPGRADE],
  ]) {
    expect(await curl(server, `${path}`, OTHER_USER, ...more), path).toMatch(refusal);
  }

  const shared = await serve({ env: { AGENT_SIM_TOKEN: "shared-secret" } });
  expect(await curl(shared, "/health?token=shared-secret", OTHER_USER)).toBe("ok 200");
  expect(await curl(shared, "/health", OTHER_USER)).toMatch(/ 401$/);
});
