// Finds the element that gave another its name. In an app with its own `Button`, every button is
// drawn by one line; the line that tells them apart is the one with `<Button title="Save">`.

import { descend, type Fiber, idOf, ownerOf, propsOf } from "./fiber";

const NAMING_PROPS = ["testID", "data-testid", "accessibilityLabel", "aria-label", "children"];
/** A control's caption is among its first few fibers. */
const CAPTION_SEARCH = 24;

/** The outermost owner that the fiber's test id, label or text was passed down from. */
export function supplierOf(fiber: Fiber, withCaption: boolean): Fiber | null {
  const caption = withCaption ? captionOf(fiber) : null;
  const ofCaption = caption && passedFrom(caption, propsOf(caption).children);
  const props = propsOf(fiber);
  let values = NAMING_PROPS.map((name) => props[name]).filter(isText);
  let supplier: Fiber | null = null;
  for (let owner = ownerOf(fiber); owner && (values.length || ofCaption); owner = ownerOf(owner)) {
    values = heldBy(owner, values);
    if (values.length || (ofCaption && idOf(ofCaption) === idOf(owner))) supplier = owner;
  }
  return supplier;
}

/** JSX such as `Count: {count}` makes an array, which is passed on as it is. */
function isText(value: unknown): boolean {
  if (Array.isArray(value)) return value.some((part) => typeof part === "string");
  return typeof value === "string" && value !== "";
}

function heldBy(owner: Fiber, values: unknown[]): unknown[] {
  if (!values.length) return values;
  const held = Object.values(propsOf(owner));
  return values.filter((value) => held.includes(value));
}

function passedFrom(fiber: Fiber, value: unknown): Fiber {
  const owner = ownerOf(fiber);
  return owner && heldBy(owner, [value]).length ? passedFrom(owner, value) : fiber;
}

function captionOf(control: Fiber): Fiber | null {
  let found: Fiber | null = null;
  let left = CAPTION_SEARCH;
  descend(control, true, (fiber) => {
    if (!found && isText(propsOf(fiber).children)) found = fiber;
    return (!found && left-- > 0) || undefined;
  });
  return found;
}
