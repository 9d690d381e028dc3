// Notices changes to style sheets, which raise no event and no mutation. Methods are wrapped; what
// cannot be, such as `rule.style.color = …` or `adoptedStyleSheets.push(…)`, is compared.

type Root = Document | ShadowRoot;
type Members = Record<string, string[]>;

const METHODS: Members = {
  CSSStyleSheet: ["insertRule", "deleteRule", "addRule", "removeRule", "replace", "replaceSync"],
  CSSGroupingRule: ["insertRule", "deleteRule"],
  CSSStyleRule: ["insertRule", "deleteRule"],
  CSSKeyframesRule: ["appendRule", "deleteRule"],
};
/** Through these a script can change a rule, at once or much later. */
const ACCESSORS: Members = {
  CSSStyleRule: ["style", "styleMap", "selectorText"],
  CSSNestedDeclarations: ["style"],
  CSSKeyframeRule: ["style", "keyText"],
  CSSFontFaceRule: ["style"],
  CSSMediaRule: ["media"],
  CSSImportRule: ["media", "styleSheet"],
};
/** Beyond this many new rules, one of them is taken to apply. */
const MOST_INSERTED = 200;

const exposedRules = new Map<WeakRef<CSSRule>, string>();
const isExposed = new WeakSet<CSSRule>();
const sheetNumbers = new WeakMap<CSSStyleSheet, number>();
let sheetCount = 0;
let lastSheets = "";
let version = 0;
/** Since the mark. Libraries insert rules long before anything uses them. */
let inserted: CSSStyleRule[] = [];
let isRestyled = false;

function noteChange() {
  version++;
  isRestyled = true;
}

/** Differs whenever a style sheet of one of `roots` may have changed. */
export function stylesVersion(roots: Root[]): number {
  const sheets = roots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
  const described = sheets.map(describeSheet).join();
  if (described !== lastSheets) noteChange();
  lastSheets = described;

  for (const [reference, was] of exposedRules) {
    const rule = reference.deref();
    if (!rule) {
      exposedRules.delete(reference);
    } else if (describeRule(rule) !== was) {
      exposedRules.set(reference, describeRule(rule));
      noteChange();
    }
  }
  return version;
}

export function markStyles(roots: Root[]) {
  stylesVersion(roots);
  inserted = [];
  isRestyled = false;
}

export function hasRestyled(roots: Root[]): boolean {
  stylesVersion(roots);
  return isRestyled || inserted.some((rule) => roots.some((root) => appliesIn(root, rule)));
}

function appliesIn(root: Root, rule: CSSStyleRule): boolean {
  try {
    return root.querySelector(rule.selectorText.replace(/::[\w-]+/g, "")) !== null;
  } catch {
    // Not every selector can be queried.
    return true;
  }
}

function describeSheet(sheet: CSSStyleSheet): string {
  if (!sheetNumbers.has(sheet)) sheetNumbers.set(sheet, sheetCount++);
  return [sheetNumbers.get(sheet), sheet.disabled, sheet.media.mediaText].join();
}

function describeRule(rule: CSSRule): string {
  const imported = rule instanceof CSSImportRule && rule.styleSheet;
  return rule.cssText + (imported ? describeSheet(imported) : "");
}

function expose(rule: CSSRule) {
  if (isExposed.has(rule)) return;
  isExposed.add(rule);
  exposedRules.set(new WeakRef(rule), describeRule(rule));
}

function noteCall(owner: unknown, name: string, result: unknown) {
  const isInsertion = name === "insertRule" && owner instanceof CSSStyleSheet;
  const rule = isInsertion && inserted.length < MOST_INSERTED && owner.cssRules[result as number];
  if (rule instanceof CSSStyleRule) {
    version++;
    inserted.push(rule);
  } else {
    noteChange();
  }
  if (result instanceof Promise) result.then(noteChange, noteChange);
}

/** Those that this version of Chrome has. */
function* members(table: Members) {
  for (const [type, names] of Object.entries(table)) {
    const prototype: object = Reflect.get(window, type)?.prototype ?? {};
    for (const name of names) {
      const member = Object.getOwnPropertyDescriptor(prototype, name);
      if (member) yield { prototype, name, member };
    }
  }
}

export function watchStyles() {
  for (const { prototype, name, member } of members(METHODS)) {
    Object.defineProperty(prototype, name, {
      value(this: unknown, ...values: unknown[]) {
        const result = Reflect.apply(member.value, this, values);
        noteCall(this, name, result);
        return result;
      },
    });
  }
  for (const { prototype, name, member } of members(ACCESSORS)) {
    const exposing = (access: (value?: unknown) => unknown) =>
      function (this: CSSRule, ...values: unknown[]) {
        expose(this);
        return Reflect.apply(access, this, values);
      };
    const { get, set } = member;
    Object.defineProperty(prototype, name, {
      get: get && exposing(get),
      set: set && exposing(set),
    });
  }
}
