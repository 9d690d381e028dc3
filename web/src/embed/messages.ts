// The messages between the studio and a page that frames it. Hosts import these types, so this
// file imports nothing. Files are absolute paths; lines and columns count from 1.

export const PROTOCOL = "agent-simulator";
export const VERSION = 1;

export interface Envelope {
  protocol: typeof PROTOCOL;
  version: typeof VERSION;
}

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Selection {
  name: string;
  source: (Place & { library: boolean; stale: boolean }) | null;
}

export type StudioMessage =
  | { type: "ready" }
  | { type: "selection"; selection: Selection | null }
  | ({ type: "openSource" } & Place)
  | { type: "highlighted"; file: string; line: number; count: number }
  | { type: "error"; message: string };

export type HostMessage =
  | { type: "highlight"; file: string; line: number }
  | { type: "clearHighlight" }
  | { type: "theme"; theme: "light" | "dark" };
