// Expected lines are read from the app's files, so that tests follow edits to the app.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Server } from "../support/product.ts";

export interface Source {
  fileName: string;
  line0Based: number;
  column0Based: number;
  library: boolean;
  stale: boolean;
}

export interface Frame {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Entry {
  componentId: number;
  componentName: string;
  source?: Source;
  definition?: Source;
  props?: Record<string, unknown>;
}

export interface Inspection {
  source: Source | null;
  usedAt?: Source;
  frame: Frame;
  stack: Entry[];
  folded?: number;
  notes?: string[];
}

export interface Found {
  probe: { x: number; y: number } | null;
  match: Entry;
  frame: Frame;
  instances: { frame: Frame }[];
  notes?: string[];
}

/** Where `text` first appears in a file of the user's. */
export function placeOf(app: string, file: string, text: string): Source {
  const fileName = join(app, file);
  const lines = readFileSync(fileName, "utf8").split("\n");
  const line0Based = lines.findIndex((line) => line.includes(text));
  const column0Based = lines[line0Based]?.indexOf(text);
  if (column0Based === undefined) throw new Error(`${file} does not hold ${text}`);
  return { fileName, line0Based, column0Based, library: false, stale: false };
}

/** As snapshots and logs write it. */
export function brief({ fileName, line0Based }: Source): string {
  return `${basename(fileName)}:${line0Based + 1}`;
}

export async function inspect(server: Server, input: object): Promise<Inspection> {
  return (await server.act<Inspection>("inspect", input)).data;
}

/** The call site of one of the owners behind an element. */
export async function callSite(server: Server, id: string, component: string) {
  const { stack } = await inspect(server, { id, all: true });
  return stack.find((entry) => entry.componentName === component)?.source;
}

export async function selectBySource(server: Server, { fileName, line0Based }: Source) {
  return (await server.act<Found>("select_by_source", { fileName, line: line0Based + 1 })).data;
}

export async function snapshot(server: Server): Promise<string> {
  return (await server.act("snapshot")).text;
}

/** The snapshot's line that holds `text`. */
export async function snapshotLine(server: Server, text: string): Promise<string> {
  return (await snapshot(server)).split("\n").find((line) => line.includes(text)) ?? "";
}

/** The first line of a snapshot that holds `text`, which must be there. */
export function lineWith(snapshot: string, text: string): string {
  const line = snapshot.split("\n").find((candidate) => candidate.includes(text));
  if (line === undefined) throw new Error(`No line holds ${text} in:\n${snapshot}`);
  return line;
}
