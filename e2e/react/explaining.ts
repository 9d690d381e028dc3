// Reads what `sim_explain` says, as an agent would.

import type { Server } from "../support/product.ts";
import { expect } from "../support/test.ts";

/** The lines of an explanation, which is always short. */
export async function explain(server: Server, input: object = {}): Promise<string[]> {
  const { text } = await server.act("explain", input);
  expect(text.length, text).toBeLessThan(2_000);
  return text.split("\n");
}

export async function tapAndExplain(server: Server, target: object): Promise<string[]> {
  await server.act("tap", target);
  return explain(server);
}

/** The lines that start with a label, such as `state`, without it. */
export function under(label: string, lines: string[]): string[] {
  const start = `${label}: `;
  return lines.filter((line) => line.startsWith(start)).map((line) => line.slice(start.length));
}

/** The code at the place, such as `store.ts:18`, that `pattern` finds in a line. */
export async function codeAt(server: Server, line: string | undefined, pattern: RegExp) {
  const [file, number] = pattern.exec(line ?? "")?.[1]?.split(":") ?? [];
  return (await server.act("source", { file, line: Number(number), context: 3 })).text;
}
