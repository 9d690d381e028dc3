// Reads a snapshot as an agent would: by its words and by the order of its lines.

import type { Control } from "./controls.ts";

export interface Line {
  ref: string;
  role: string;
  label: string;
  /** Such as `on`, `covered` and `icon:trash`. */
  words: string[];
  source: string;
}

const LINE = /^\s*(e\d+) (\S+)(?: "((?:[^"\\]|\\.)*)")?(.*)$/;
/** A row's price and two buttons follow its title. One more allows for a wrapper. */
const PARTS_AFTER_TITLE = 4;

export function parseSnapshot(text: string): Line[] {
  return text.split("\n").flatMap((source) => {
    const [, ref, role = "", label = "", rest = ""] = LINE.exec(source) ?? [];
    const plainLabel = label.replace(/\p{Co}/gu, "").replace(/\s+/g, " ");
    const words = rest.replace(/="(?:[^"\\]|\\.)*"/, "").split(" ");
    return ref
      ? [{ ref, role, label: plainLabel.replace(/^[ ,]+|[ ,]+$/g, ""), words, source }]
      : [];
  });
}

/** A control's label may go on with its other texts, as in "Inbox, 3 unread". */
export function reads({ label }: Line, text: string): boolean {
  return label === text || label.startsWith(`${text} `) || label.startsWith(`${text},`);
}

export function lineOf(control: Control, lines: Line[]): Line | undefined {
  const { role, label = "", text, near } = control;
  if (near === undefined) {
    const named = lines.filter(
      (line) => reads(line, label) || line.words.includes(`icon:${label}`),
    );
    return named.find((line) => line.role !== "text") ?? named[0];
  }
  const isLike = (line: Line) =>
    line.role === role && (text ? line.label === text : ["", near].includes(line.label));
  const own = lines.find((line) => isLike(line) && line.label === near);
  const title = lines.findIndex((line) => line.label === near);
  if (own || title < 0) return own;
  const [from, count] = role === "checkbox" ? [title - 1, 1] : [title + 1, PARTS_AFTER_TITLE];
  return lines.slice(from, from + count).find(isLike);
}
