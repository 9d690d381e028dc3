// What a signed-in client can ask of its shop. No I/O.

import { newOrder, type Shop } from "./shop.ts";

const PAGE_SIZE = 25;

export type Body = Record<string, unknown>;
export type Reply = [status: number, body: unknown];

const NOT_FOUND: Reply = [404, { error: "not found" }];

export function route(shop: Shop, method: string, url: URL, body: Body): Reply {
  const [, collection, id] = url.pathname.split("/");
  switch (`${method} /${collection}${id ? "/ID" : ""}`) {
    case "GET /orders":
      return listOrders(shop, url.searchParams);
    case "POST /orders":
      return createOrder(shop, body);
    case "DELETE /orders/ID": {
      const index = shop.orders.findIndex((order) => order.id === Number(id));
      return index < 0 ? NOT_FOUND : [200, shop.orders.splice(index, 1)[0]];
    }
    case "POST /refunds":
      return refund(body);
    case "GET /customers": {
      const name = url.searchParams.get("name") ?? "";
      return [200, shop.people.map((person) => person.name).filter((it) => it.includes(name))];
    }
    case "GET /people":
      return [200, shop.people];
    case "PATCH /people/ID": {
      const person = shop.people.find((candidate) => candidate.id === Number(id));
      return person
        ? [200, Object.assign(person, { followed: body.followed === true })]
        : NOT_FOUND;
    }
    case "GET /messages":
      return [200, shop.messages];
    case "PATCH /messages":
      for (const message of shop.messages) {
        if (body.id === undefined || body.id === message.id) message.read = body.read === true;
      }
      return [200, shop.messages];
    default:
      return NOT_FOUND;
  }
}

function listOrders(shop: Shop, query: URLSearchParams): Reply {
  const search = (query.get("search") ?? "").toLowerCase();
  const found = shop.orders.filter(({ title }) => title.toLowerCase().includes(search));
  const from = Number(query.get("from"));
  const end = from + PAGE_SIZE;
  return [200, { orders: found.slice(from, end), next: end < found.length ? end : null }];
}

function createOrder(shop: Shop, body: Body): Reply {
  const missing = ["zip", "customer"].find((field) => !body[field]);
  if (missing) return [422, { error: `${missing} is required` }];
  const order = newOrder(++shop.lastOrderId, String(body.customer));
  shop.orders.push(order);
  return [201, order];
}

function refund({ order, amountCents = 0, ...others }: Body): Reply {
  if (order === 1) return [422, { error: "too old to refund" }];
  return [201, { id: order, cents: amountCents, ignored: Object.keys(others) }];
}
