// Puts a change of state into words at once, so that no value of the app's is kept.
//
// The server masks secrets too, but it cannot know one that is half typed or cut short.

import { show } from "../../values/show";
import { type Difference, differences } from "./differences";

const VALUE_CHARACTERS = 100;
/** Each stage in the typing of a password is one. */
const MOST_SECRETS = 256;
const MASK = '"••••"';

export interface Edit {
  path: string;
  before: string;
  after: string;
}

const secrets = new Set<string>();

/** Takes what a secure field holds. */
export function noteSecret(text: unknown): void {
  if (typeof text !== "string" || !text || secrets.has(text)) return;
  if (secrets.size === MOST_SECRETS) secrets.delete(secrets.values().next().value as string);
  secrets.add(text);
}

/** None where the new value holds the same data as the old. */
export function editsBetween(before: unknown, after: unknown): Edit[] {
  const { found, isWhole } = differences(before, after);
  const edits = (found.length > 0 || isWhole ? found : [{ path: "", before, after }]).map(editOf);
  // Two instances of a class may read the same, which says nothing beside a real difference.
  const telling = edits.filter((it) => it.before !== it.after || it.after.startsWith('"'));
  return telling.length > 0 ? telling : edits;
}

export function editOf({ path, before, after }: Difference): Edit {
  return { path, before: worded(before), after: worded(after) };
}

function worded(value: unknown): string {
  const text = show(value, VALUE_CHARACTERS);
  if (secrets.size === 0) return text;
  return text.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) => (isSecret(quoted) ? MASK : quoted));
}

function isSecret(quoted: string): boolean {
  const start = quoted.endsWith('…"') ? quoted.slice(0, -2) : quoted;
  return Array.from(secrets).some((secret) => JSON.stringify(secret).startsWith(start));
}
