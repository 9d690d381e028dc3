import type { ActionReply, JsonValue } from "@/generated/protocol";
import { request } from "./socket";

/** Calls one of the actions that agents call too, on this viewer's own device. */
export async function act<Data>(action: string, input: JsonValue): Promise<Data> {
  const { data } = await request<ActionReply>({ kind: "action", action, input });
  return data as Data;
}
