// Judges a control's line from the app's source files alone, knowing nothing of React's tree.
//
// A line is right if a JSX element opens on it, and:
// - that element spells out the control's words, or their translation key; or
// - this one is in a `map` callback, or no element of the app spells them, as with data or a bare
//   icon; and it lies outside the app's component kit, has props, and is not a list or a navigator.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Source } from "../react/lines.ts";

export interface Sources {
  app: string;
  /** Folders, from `app`. */
  code: string;
  kit: string;
  /** Each text's keys. */
  translations?: Map<string, string[]>;
}

export interface Control {
  type: string;
  words: string[];
  line: Source | null;
}

export interface Verdict {
  isRight: boolean;
  /** Controls with equal identities are instances of one, as a list's rows are. */
  identity: string;
}

interface Tag {
  file: string;
  line: number;
  name: string;
  hasProps: boolean;
  isMapped: boolean;
  literals: Set<string>;
}

/** As much of Babel's syntax tree as is read. */
interface Syntax {
  type: string;
  value?: unknown;
  start: number;
  end: number;
  loc: { start: { line: number } };
  openingElement: { name: Syntax; attributes: Syntax[] };
  children: Syntax[];
  callee?: { property?: { name: string } };
}

const CONTAINER = /List$|ScrollView$|Navigator$|^(Drawer|Stack|Tabs)$/;

export function judgeOf(sources: Sources): (control: Control) => Verdict {
  const tags = tagsOf(sources);
  return ({ type, words, line }) => {
    const spellings = words.flatMap((it) => [it, ...(sources.translations?.get(it) ?? [])]);
    const spells = ({ literals }: Tag) => spellings.some((it) => literals.has(it));
    const here = tags.filter((it) => it.file === line?.fileName && it.line === line.line0Based + 1);
    const place = `${type} ${line?.fileName}:${line?.line0Based}`;
    if (here.some(spells) || (tags.some(spells) && !here.some((it) => it.isMapped))) {
      return { isRight: here.some(spells), identity: `${place} ${words}` };
    }
    const isInKit = line?.fileName.startsWith(join(sources.app, sources.kit));
    const isRight = !isInKit && here.some((it) => it.hasProps && !CONTAINER.test(it.name));
    // Wrong lines do not tell controls apart, so they must not merge them either.
    return { isRight, identity: isRight ? place : `${place} ${words.join().replace(/\d+/g, "")}` };
  };
}

function tagsOf({ app, code }: Sources): Tag[] {
  const { parse } = createRequire(join(app, "package.json"))("@babel/parser");
  const files = readdirSync(join(app, code), { recursive: true, encoding: "utf8" });
  return files
    .filter((name) => name.endsWith(".tsx") && !name.includes(".test."))
    .flatMap((name) => {
      const file = join(app, code, name);
      const text = readFileSync(file, "utf8");
      const program = parse(text, { sourceType: "module", plugins: ["jsx", "typescript"] }).program;
      const nodes = within(program, () => true);
      const maps = nodes.filter(({ callee }) => callee?.property?.name === "map");
      const mapped = new Set(within(maps, () => true));
      const tag = (it: Syntax) => ({ ...tagOf(it, text), file, isMapped: mapped.has(it) });
      return nodes.filter(isElement).map(tag);
    });
}

function tagOf(element: Syntax, text: string): Omit<Tag, "file" | "isMapped"> {
  const { name, attributes } = element.openingElement;
  const props = attributes.map(({ start, end }) => text.slice(start, end));
  const tag = text.slice(name.start, name.end);
  // The words of an element inside it are its own only if it is what gets pressed.
  const isPressed =
    /Button$/.test(tag) || props.some((prop) => /^(onPress|href|screen)=/.test(prop));
  const parts = [...attributes, ...element.children];
  const literals = within(parts, (inner) => isPressed || !isElement(inner))
    .filter(({ type }) => type === "StringLiteral" || type === "JSXText")
    .map(({ value }) => String(value).trim());
  return {
    line: element.loc.start.line,
    name: tag,
    hasProps: props.length > 0,
    literals: new Set(literals),
  };
}

function isElement({ type }: Syntax): boolean {
  return type === "JSXElement";
}

function within(value: unknown, enters: (node: Syntax) => boolean): Syntax[] {
  if (Array.isArray(value)) return value.flatMap((each) => within(each, enters));
  const node = value as Syntax | null;
  if (typeof node?.type !== "string" || !enters(node)) return [];
  return [node, ...within(Object.values(node), enters)];
}
