// Calls actions over HTTP, and holds each response to the server's own OpenAPI document.

import { Ajv2020 } from "ajv/dist/2020.js";
import type { Act } from "../../web/src/generated/actions.ts";
import type { Server } from "./product.ts";
import { expect } from "./test.ts";

interface Schema {
  anyOf?: Schema[];
  properties?: object;
  "x-verbs"?: string[];
}

interface Operation {
  operationId: string;
  responses: { 200: { content: { "application/json": { schema: Result } } } };
}

type Result = { allOf: [unknown, { properties: { data: { $ref: string } } }] };

interface Document {
  paths: Record<string, { post?: Operation }>;
  components: { schemas: Record<string, Schema> };
}

/** One form that an action's data can take. */
interface Shape {
  action: string;
  pointer: string;
  verbs?: string[];
}

const BODY = "content/application~1json/schema";

function shapesOf({ operationId: action, responses }: Operation, document: Document): Shape[] {
  const { $ref } = responses[200].content["application/json"].schema.allOf[1].properties.data;
  const variants = document.components.schemas[$ref.replace(/.*\//, "")]?.anyOf;
  if (!variants) return [{ action, pointer: $ref }];
  return variants.map((it, n) => ({ action, pointer: `${$ref}/anyOf/${n}`, verbs: it["x-verbs"] }));
}

export async function replyChecker({ url }: Server) {
  const document: Document = await (await fetch(`${url}/api/openapi.json`)).json();
  // The document lets later releases add fields. Here, a field that it lacks is a fault.
  for (const schema of Object.values(document.components.schemas).flatMap((it) => it.anyOf ?? it)) {
    if (schema.properties) Object.assign(schema, { unevaluatedProperties: false });
  }
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "api");
  const fits = (pointer: string, value: unknown) => ajv.validate(`api${pointer}`, value);
  const operations = Object.values(document.paths).flatMap(({ post }) => post ?? []);
  const shapes = operations.flatMap((operation) => shapesOf(operation, document));
  const unseen = new Set(shapes);

  async function call(server: Server, action: string, input: { action?: string }) {
    const request = { method: "POST", body: JSON.stringify(input) };
    const response = await fetch(`${server.url}/api/actions/${action}`, request);
    const body = await response.json();
    const what = `${action} ${request.body} gave ${JSON.stringify(body).slice(0, 1000)}`;
    const described = response.ok
      ? `#/paths/~1api~1actions~1${action}/post/responses/200`
      : "#/components/responses/Failure";
    expect(fits(`${described}/${BODY}`, body) ? [] : ajv.errors, what).toEqual([]);
    if (!response.ok) throw new Error(what);
    const matched = shapes
      .filter((it) => it.action === action && (it.verbs?.includes(input.action ?? "") ?? true))
      .filter(({ pointer }) => fits(pointer, body.data));
    expect(matched, `no output is listed for this verb: ${what}`).not.toEqual([]);
    for (const shape of matched) unseen.delete(shape);
    return body.data;
  }

  return {
    on: (server: Server) => ((name: string, input: object) => call(server, name, input)) as Act,
    /** The shapes that no reply has had so far. */
    unseen: () => [...unseen].map(({ action, pointer }) => `${action}: ${pointer}`),
  };
}
