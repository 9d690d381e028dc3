import type { Act } from "@/generated/actions";
import type { JsonValue } from "@/generated/protocol";
import { request } from "./socket";

/** Calls one of the actions that agents call too, on this viewer's own device. */
export const act = (async (action: string, input: Record<string, JsonValue>) =>
  (await request({ kind: "action", action, input })).data) as Act;
