// Finds where a host is used. In an app with its own `Button`, every button is drawn by one line;
// the line that tells them apart is the one with `<Button title="Save">`.

import { declarationsOf } from "./declarations";
import { FEW, isBuiltAround, isRepeatedBy, isWholly, type Node } from "./nodes";
import type { Usage } from "./protocol";
import { isHandler, namesOf, takesRenderProp, valuesOf, writersOf } from "./words";

/** These say nothing about what a control does. */
const PASSIVE_HANDLER = /^on(Layout|Load|Error|Mount|Ready|Scroll|ContentSize)/;

const textSuppliers = new WeakMap<object, { hostId: number; supplier: number | undefined }>();

export function usageOf(host: Node, mountedScreens: Node[]): Usage {
  const supplier = host.traits?.control ? supplierOfControl(host)?.id : supplierOfText(host);
  return { supplier, declarations: declarationsOf(host, mountedScreens) };
}

/** Most of a screen's texts are not rendered again from one reading to the next. */
function supplierOfText(host: Node): number | undefined {
  const known = textSuppliers.get(host.props);
  if (known?.hostId === host.id) return known.supplier;
  const supplier = writersOf(host).pop()?.id;
  textSuppliers.set(host.props, { hostId: host.id, supplier });
  return supplier;
}

/** The outermost owner that was given the control's words, icon or handler. */
function supplierOfControl(control: Node): Node | undefined {
  const writers = new Set([control, ...control.contents].flatMap(writersOf));
  for (const wrapper of wrappersOf(control)) writers.add(wrapper);
  let supplier: Node | undefined;
  let handlers = handlersOf(control);
  let isLinked = true;
  for (let inner = control, owner = inner.owner; owner; inner = owner, owner = owner.owner) {
    const writes = writers.has(owner) || isBoxOf(owner, control);
    if (!writes && isRepeatedBy(inner, owner)) break;
    const mayPass: boolean = (isLinked || writes) && !isRowAround(owner, control);
    const passed = mayPass ? passedHandlers(owner, control, handlers) : [];
    if (writes || passed.length > 0 || (mayPass && describes(owner, control))) {
      supplier = owner;
      isLinked = true;
      if (passed.length > 0 || !takesRenderProp(owner)) handlers = passed;
    } else {
      isLinked = mayPass && takesRenderProp(owner);
    }
  }
  return supplier;
}

/** The owners that were given the control's contents as elements: `<Card><Text /></Card>`. */
function wrappersOf(control: Node): Node[] {
  const content = control.contents.find((it) => !it.icon) ?? control.contents[0];
  const authors = new Set<Node>();
  for (let node = content?.owner; node; node = node.owner) authors.add(node);
  const wrappers: Node[] = [];
  for (let node = control.owner; node && content; node = node.owner) {
    if (authors.has(node)) return wrappers;
    wrappers.push(node);
  }
  return [];
}

/** A code typed into one box for each digit is one field, though the boxes come from a `map`. */
function isBoxOf(owner: Node, control: Node): boolean {
  return (
    control.props.maxLength === 1 &&
    owner.contentCount <= 2 &&
    owner.controls.length > 1 &&
    owner.controls.every(({ props }) => props.maxLength === 1) &&
    handlersOf(owner).length > 0
  );
}

function handlersOf({ props }: Node): unknown[] {
  const names = Object.keys(props).filter((name) => isHandler(name, props[name]));
  return names.filter((name) => !PASSIVE_HANDLER.test(name)).map((name) => props[name]);
}

function passedHandlers(owner: Node, control: Node, handlers: unknown[]): unknown[] {
  // A handler that the owner wraps can only be meant for its one control.
  if (isBuiltAround(owner, control)) {
    const own = handlersOf(owner);
    if (own.length > 0) return own;
  }
  // A form or a screen may be handed a handler too, but it is the one that uses the control.
  if (owner.controls.length >= FEW || owner.fields.length > 1) return [];
  return valuesOf(owner.props).filter((value) => handlers.includes(value));
}

/** A row's controls are told apart by their lines in the row, wherever their handlers come from. */
function isRowAround(owner: Node, control: Node): boolean {
  const { cell, owner: outer } = owner;
  const isRow =
    (!!outer && (isRepeatedBy(owner, outer) || typeof outer.props.renderItem === "function")) ||
    (!!cell && typeof cell.item === "object" && Object.values(owner.props).includes(cell.item));
  if (!isRow || owner.contentCount + owner.controls.length === 0) return false;
  const takesData = Object.keys(owner.props).some((name) => isData(name, owner.props[name]));
  return isWholly(owner, control)
    ? takesData && control.contents.some((it) => !it.icon)
    : takesData || !isBuiltAround(owner, control);
}

function isData(name: string, value: unknown): boolean {
  const isObject = typeof value === "object" && value !== null && !("$$typeof" in value);
  return (
    isObject && !/style|theme|props$|ref$|^(accessibility|android_|children$|hitSlop$)/i.test(name)
  );
}

/** A field, or a control with no words of its own, goes by the label beside it or by any props. */
function describes(owner: Node, control: Node): boolean {
  const isField = !!control.traits?.input;
  if (!isField && (control.contentCount > 0 || namesOf(control).length > 0)) return false;
  if (isWholly(owner, control)) return Object.keys(owner.props).length > 0;
  return (
    isBuiltAround(owner, control) && owner.contents.some((it) => writersOf(it).includes(owner))
  );
}
