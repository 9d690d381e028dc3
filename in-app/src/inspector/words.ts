// Follows a text, a label or an icon's name outwards, through the props that passed it down.

import { ownValue, type Props } from "./fiber";
import { isRepeatedBy, type Node } from "./nodes";

const NAMING_PROPS = ["testID", "data-testid", "accessibilityLabel", "aria-label", "placeholder"];
const KEY_PROP = /^tx$|Tx$|^i18n|^(label|message|text|title|translation)(Id|Key)$|^defaultMessage$/;
/** Such as `settings.language` or `login:title`. */
const KEY_SHAPE = /^[a-z][\w-]*([.:][a-z_][\w-]*)+$/i;
const CHOICE_PROP = /^(value|selected|active|current)/;
const MOST_CHOICES = 12;
/** These are never drawn, so a text that equals one is a coincidence. */
const SETTING = /^(color|mode|preset|role|segment|size|type|variant)$/;
/** What a kit adds to a text, as in `{label} *`. */
const ORNAMENTS = /^[\s*:.…]+|[\s*:.…]+$/g;

export function isHandler(name: string, value: unknown): boolean {
  return typeof value === "function" && /(^on|On)[A-Z]/.test(name);
}

/** What such a component renders may have been written by its owner, with that owner's props. */
export function takesRenderProp({ props }: Node): boolean {
  return Object.keys(props).some(
    (name) => typeof props[name] === "function" && !/^(on[A-Z]|ref$)/.test(name),
  );
}

/** The values of the props, and of those that are bundles of props rather than data. */
export function valuesOf(props: Props): unknown[] {
  const values: unknown[] = [];
  for (const name of Object.keys(props)) {
    const value = props[name];
    if (SETTING.test(name)) continue;
    values.push(value);
    if (typeof value !== "object" || !value || Array.isArray(value)) continue;
    if (/Props$/.test(name) || ownValue(value, "onPress")) values.push(...fieldsOf(value));
  }
  return values;
}

export function fieldsOf(object: unknown): unknown[] {
  if (typeof object !== "object" || !object) return [];
  return Object.keys(object).map((key) => ownValue(object, key));
}

export function namesOf({ props }: Node): unknown[] {
  return NAMING_PROPS.map((name) => props[name]).filter((it) => typeof it === "string" && it);
}

/** The owners that were given the host's text, icon, label or test id, innermost first. */
export function writersOf(host: Node): Node[] {
  const { icon, text, props } = host;
  if (icon) return [icon.component, ...follow(icon.component, [icon.name], null)];
  const words = namesOf(host);
  // JSX such as `Count: {count}` makes an array, which is passed on as it is.
  if (text) words.push(text, ...(props.children === text ? [] : [props.children]));
  return words.length > 0 ? follow(host, words, text) : [];
}

function follow(start: Node, initial: unknown[], text: string | null): Node[] {
  const writers: Node[] = [];
  let words = initial;
  for (let inner = start, owner = start.owner; owner; inner = owner, owner = owner.owner) {
    const isData = isRepeatedBy(inner, owner);
    let held = isData ? [] : heldBy(owner, words);
    if (held.length === 0 && !isData && text && words.length > 0)
      held = translationKeys(owner, start);
    if (held.length > 0 || (text && offersChoice(owner, text))) {
      writers.push(owner);
      words = held;
    } else if (isData || !takesRenderProp(owner)) {
      break;
    }
  }
  return writers;
}

function heldBy(owner: Node, words: unknown[]): unknown[] {
  const { children } = owner.props;
  if (children !== undefined && words.length === 1 && words[0] === children) return words;
  return valuesOf(owner.props).filter((value) => words.some((word) => isSame(word, value)));
}

function isSame(word: unknown, value: unknown): boolean {
  if (typeof word !== "string" || typeof value !== "string") return word === value && !!word;
  if (word === value) return true;
  const extra = word.length - value.length;
  if (extra < 0 || extra > 3 || value === "") return false;
  const bare = word.replace(ORNAMENTS, "");
  return bare === value || bare === value.toUpperCase();
}

/** A component that is given a key for each text that it writes has translated them. */
function translationKeys(owner: Node, host: Node): unknown[] {
  const { props, contents } = owner;
  if (!contents.includes(host)) return [];
  const isKey = (name: string) => {
    const value = props[name];
    if (typeof value !== "string" || value === "") return false;
    return (
      KEY_PROP.test(name) || (KEY_SHAPE.test(value) && !/^(icon|name|source)$|id$/i.test(name))
    );
  };
  const keys = Object.keys(props).filter(isKey);
  if (keys.length === 0) return [];
  const written = contents.filter((it) => !it.icon && isOwnedBy(it, owner));
  return keys.length >= written.length ? keys.map((name) => props[name]) : [];
}

function isOwnedBy(node: Node, owner: Node): boolean {
  return node.owner !== null && (node.owner === owner || isOwnedBy(node.owner, owner));
}

/** A picker, such as segmented buttons, is one control whose options are written where it is used. */
function offersChoice({ props }: Node, text: string): boolean {
  const names = Object.keys(props);
  const isOption = (option: unknown) => isSame(text, option) || ownValue(option, "label") === text;
  const offers = (name: string) => {
    const options = props[name];
    return Array.isArray(options) && options.length <= MOST_CHOICES && options.some(isOption);
  };
  return names.some((name) => CHOICE_PROP.test(name)) && names.some(offers);
}
