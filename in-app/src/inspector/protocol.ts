// What the server and the inspector say to each other, and the inspector's own face.

import type { Reply, Request, Usage } from "../generated/protocol";

export * from "../generated/protocol";

export type PointQuery = Extract<Request, { type: "point" }>;
export type Stack = Reply["stacks"][number];
export type Declaration = NonNullable<Usage["declarations"]>[number];

export interface Inspector {
  /** Answers a `Request` or a `Command`, all as JSON. Never throws. */
  answer(request: string): string;
  /** Follows what has come to exist since: React's hook, and React Native's globals. */
  watch(): void;
  /** Runs `work`, whose requests are not the app's. */
  unrecorded<T>(work: () => T): T;
  /** Each is told of every call to a binding. */
  listeners: ((binding: string, payload: string) => void)[];
}
