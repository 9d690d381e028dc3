// What the server and the inspector say to each other. `crates/react/src/protocol.rs` mirrors it.

/** Raised whenever a message changes shape. */
export const PROTOCOL_VERSION = 2;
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

export const RowKind = { component: 0, host: 1, control: 2, decoration: 3 } as const;

/** The stack of an element that an owner was given as a child, and reads without mounting it. */
export type Declaration = [ownerId: number, stack: number];

/** Where the text, icon or handler of a host was written. */
export interface Usage {
  /** The outermost owner that it was passed down from. */
  supplier?: number;
  /** Such as a tab's `Screen`. Innermost first. */
  declarations?: Declaration[];
}

/** What a control's props say plainly. */
export interface State {
  checked?: "on" | "off" | "mixed";
  /** Its component is named as a switch is, rather than as a check box. */
  switch?: boolean;
  selected?: boolean;
  busy?: boolean;
  disabled?: boolean;
  secure?: boolean;
}

/** What only a few fibers have. */
export interface Details {
  usage?: Usage;
  state?: State;
  /** The name of the icon that this host draws. */
  icon?: string;
  /** This component is a list's cell. `item` is a hash of its item's identity. */
  cell?: { item?: string };
}

/** One fiber. Whole trees are sent after every tap, hence the tuple without its last nulls. */
export type Row = [
  id: number,
  parentIndex: number | null,
  ownerId: number | null,
  name: string,
  stack: number | null,
  kind: (typeof RowKind)[keyof typeof RowKind],
  box?: Box | null,
  text?: string | null,
  testId?: string | null,
  label?: string | null,
  details?: Details | null,
];

export interface Owner {
  id: number;
  name: string;
  stack: number | null;
  /** The stack of an element that this component rendered. */
  rendered: number | null;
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
  /** That of what the innermost owner draws. */
  usage?: Usage;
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
