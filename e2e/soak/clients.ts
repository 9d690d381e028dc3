// Clients that tap without pause, over each transport.

import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, httpAgent, stdioAgent } from "../support/agent.ts";
import type { Server } from "../support/product.ts";
import type { Device } from "./setup.ts";
import type { Outcome } from "./tap-log.ts";

export type Transport = "http" | "mcp over http" | "mcp on stdio";

interface Line {
  call(action: string, input: object): Promise<Outcome>;
  close(): Promise<void>;
}

/** Only a pipe keeps the order of calls that do not wait for each other. */
const IN_FLIGHT: Record<Transport, number> = { http: 1, "mcp over http": 1, "mcp on stdio": 3 };
const TAPS_BETWEEN_READS = 40;

export async function keepTapping(
  server: Server,
  { name, transport, device }: { name: string; transport: Transport; device: Device },
  isWanted: () => boolean,
): Promise<void> {
  const line = await connect(server, name, transport);
  async function tapOnAndOn(): Promise<void> {
    while (isWanted()) {
      const tap = device.tapLog.next(name);
      const { x, y, number } = tap;
      tap.outcome = await line.call("tap", { x, y, device: device.id, settle: false });
      if (tap.outcome !== "done") await sleep(250);
      if (number % TAPS_BETWEEN_READS === 0) {
        const read = ["snapshot", "screenshot", "logs"][(number / TAPS_BETWEEN_READS) % 3];
        await line.call(`${read}`, { device: device.id });
      }
    }
  }
  await Promise.all(Array.from({ length: IN_FLIGHT[transport] }, tapOnAndOn));
  await line.close();
}

async function connect(server: Server, name: string, transport: Transport): Promise<Line> {
  if (transport === "mcp over http") return overMcp(await httpAgent(server));
  if (transport === "mcp on stdio") return overMcp(await stdioAgent({ server }));
  return {
    async call(action, input) {
      const headers = { "agent-simulator-client": name };
      const request = { method: "POST", headers, body: JSON.stringify(input) };
      const { error } = await (await fetch(`${server.url}/api/actions/${action}`, request)).json();
      if (!error) return "done";
      return error.inputSent ? "maybe" : "refused";
    },
    async close() {},
  };
}

function overMcp(agent: Agent): Line {
  return {
    async call(action, input) {
      const { isError, text } = await agent.attempt(`sim_${action}`, input);
      if (!isError) return "done";
      return /no input was sent/.test(text) ? "refused" : "maybe";
    },
    close: agent.close,
  };
}
