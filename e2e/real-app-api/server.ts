// The real app's API. Each sign-in gets a shop of its own, so parallel tests never meet.

import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../support/http.ts";
import { type Body, type Reply, route } from "./routes.ts";
import { newShop, type Shop } from "./shop.ts";

export const ACCOUNT = { email: "kim@example.com", password: "open-sesame" };
/** Long enough for a spinner to be drawn. */
const LATENCY_MS = 60;
const BROAD_SEARCH_MS = 600;
const HEADERS = {
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "authorization, content-type",
  "access-control-allow-methods": "GET, POST, PATCH, DELETE",
  "content-type": "application/json",
};

export async function startApi(): Promise<{ url: string; stop(): void }> {
  const shops = new Map<string, Shop>();

  function signIn(body: Body): Reply {
    const isKnown = body.email === ACCOUNT.email && body.password === ACCOUNT.password;
    if (!isKnown && !body.guest) return [401, { error: "Wrong email or password" }];
    const token = randomUUID();
    shops.set(`Bearer ${token}`, newShop());
    return [201, { token }];
  }

  async function answer(request: IncomingMessage): Promise<Reply> {
    const { method = "GET", headers } = request;
    if (method === "OPTIONS") return [200, {}];
    const url = new URL(request.url ?? "/", "http://127.0.0.1");
    const body: Body = JSON.parse((await text(request)) || "{}");
    await sleep(url.search === "?name=" ? BROAD_SEARCH_MS : LATENCY_MS);
    if (method === "POST" && url.pathname === "/sessions") return signIn(body);
    const shop = shops.get(headers.authorization ?? "");
    return shop ? route(shop, method, url, body) : [401, { error: "Sign in first" }];
  }

  return listen(async (request, response) => {
    const [status, body] = await answer(request).catch(
      (error): Reply => [400, { error: String(error) }],
    );
    response.writeHead(status, HEADERS).end(JSON.stringify(body));
  });
}
