// What the server and the inspector say to each other. `crates/react/src/protocol.rs` mirrors it.

/** Raised whenever a message changes shape. */
export const PROTOCOL_VERSION = 1;
export const MAX_COMPONENTS = 50_000;

/** Left, top, width and height, in points from the top left of the app's root view. */
export type Box = [number, number, number, number];

export type Query =
  | { type: "status" }
  | { type: "tree" }
  | { type: "point"; x: number; y: number }
  | { type: "component"; id: number };

/** `known` stacks of the run `run` have been received already, and are not sent again. */
export type Request = Query & { run: string; known: number };

/** Asks for the `Work` that began in the last `within` milliseconds. */
export type WorkRequest = { type: "work"; within: number };

export interface Work {
  /** Those that are still open. */
  requests: number;
  /** Milliseconds since React last committed, or a request ended. */
  quietFor: number;
}

/** A stack's text, and the age of the run when the code that it names was last replaced. */
export type Stack = [text: string, age: number];

export const Role = { component: 0, host: 1, control: 2, decoration: 3 } as const;

/** One fiber. Whole trees are sent after every tap, hence the tuple without its last nulls. */
export type Row = [
  id: number,
  parentIndex: number | null,
  ownerId: number | null,
  name: string,
  stack: number | null,
  role: (typeof Role)[keyof typeof Role],
  box?: Box | null,
  text?: string | null,
  testId?: string | null,
  label?: string | null,
  supplierId?: number | null,
];

export interface Owner {
  id: number;
  name: string;
  stack: number | null;
  /** The stack of an element that this component rendered. */
  rendered: number | null;
  /** The innermost owner's test id, label or text was passed down from this one. */
  supplies: boolean;
  box: Box | null;
  props: unknown;
}

export interface Reply {
  version: number;
  /** Differs after every reload. */
  run: string;
  /** Milliseconds since the bundle started. */
  age: number;
  /** The age at the last Fast Refresh, or 0. */
  refreshed: number;
  /** The URLs of lazy bundles, whose stack frames do not name them, with their ages. */
  chunks: [string, number][];
  react: { version: string | null; mounted: boolean; recordsStacks: boolean };
  firstStack: number;
  stacks: Stack[];
  rows?: Row[];
  /** Innermost first. */
  owners?: Owner[];
  error?: string;
}

export type Notice =
  | { type: "commit"; run: string }
  | { type: "log"; level: string; message: string; stack: string }
  | { type: "request"; message: string; stack: string };

export interface Inspector {
  /** Gives a `Reply` for a `Request`, or `Work` for a `WorkRequest`, all as JSON. Never throws. */
  answer(request: string): string;
  /** Each is given every `Notice` as JSON. */
  listeners: ((notice: string) => void)[];
}
