// Names an icon as its component does: `<Icon name="trash">`, or `<Trash>` around a drawing.

import { nameOf } from "./fiber";
import type { Node } from "./nodes";
import type { Renderer } from "./renderer";

const NAMING_PROPS = ["icon", "name", "source"];
const NAME = /^[a-z][\w.-]{0,47}$/i;
const FILE = /\.(gif|jpe?g|png|svg|webp)$/i;
const ICON_COMPONENT = /icon|symbol/i;
const NAMELESS_DRAWING = /^(Anonymous|Icon(Base)?|.*Svg.*|.*\(.*)$/;
/** Icon fonts use the private areas of Unicode. */
const GLYPH = /^(?:[\ue000-\uf8ff]|[\udb80-\udbff][\udc00-\udfff])$/;
/** Between a host and the component that names it lie only a few wrappers. */
const MOST_WRAPPERS = 6;
const LARGEST_POINTS = 64;

export interface Icon {
  name: string;
  /** The component that names it. */
  component: Node;
}

export function isGlyph(text: string): boolean {
  return GLYPH.test(text);
}

export function iconOf(renderer: Renderer, host: Node): Icon | null {
  const { text, traits } = host;
  // Some fonts draw an icon for an ordinary character.
  if (text ? text.length > 2 : !traits?.picture) return null;
  const isDrawing = /svg/i.test(nameOf(host.fiber));
  let component = host.owner;
  for (let left = MOST_WRAPPERS; component && left > 0; left--) {
    const name = text ? glyphName(component, text) : pictureName(component, isDrawing);
    if (name) return text || isSmall(renderer, host) ? { name, component } : null;
    // One that lays out other things too does not name this one.
    component = wraps(component.owner, component) ? component.owner : null;
  }
  return null;
}

function wraps(outer: Node | null, inner: Node): boolean {
  let node: Node | null = inner;
  while (node && node !== outer && isOnlyChild(node)) node = node.parent;
  return node === outer;
}

function isOnlyChild({ fiber, parent }: Node): boolean {
  return !fiber.sibling && (fiber.return?.child === fiber || parent?.fiber.child === fiber);
}

function glyphName(component: Node, text: string): string | undefined {
  if (isGlyph(text)) return nameIn(component, NAMING_PROPS);
  const hasFont = /Icons?$/.test(nameOf(component.fiber)) && component.props.children == null;
  return hasFont ? nameIn(component, ["name"]) : undefined;
}

/** An avatar's `name` is a person's, so a picture's component has to say that it is an icon. */
function pictureName(component: Node, isDrawing: boolean): string | undefined {
  const type = nameOf(component.fiber);
  const given = nameIn(component, ICON_COMPONENT.test(type) ? NAMING_PROPS : ["icon"]);
  if (given || !isDrawing || NAMELESS_DRAWING.test(type) || component.props.children) return given;
  const words = type.replace(/^Icon|Icon$/, "").replace(/([a-z])([A-Z\d])/g, "$1-$2");
  return words.toLowerCase();
}

function nameIn({ props }: Node, keys: string[]): string | undefined {
  const values = keys.map((key) => props[key]);
  return values.find(
    (it): it is string => typeof it === "string" && NAME.test(it) && !FILE.test(it),
  );
}

function isSmall(renderer: Renderer, host: Node): boolean {
  const box = host.box ?? renderer.measure(host.fiber);
  return !!box && Math.max(box[2], box[3]) <= LARGEST_POINTS;
}
