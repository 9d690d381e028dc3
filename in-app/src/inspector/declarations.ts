// A navigator reads its children and never mounts them: it draws a tab or a header for each
// `<Screen name options>`. That element's line is where the tab is used.

import { ownValue, type Props } from "./fiber";
import type { Node } from "./nodes";
import type { Declaration } from "./protocol";
import { type JsxElement, stackOf, stackOfElement } from "./stacks";
import { fieldsOf } from "./words";

/** A router wraps a navigator, and declares each of the user's screens again. */
const MOST_DECLARATIONS = 3;
/** Screens may sit in fragments, groups and guards. */
const MOST_LEVELS = 5;

const NONE: JsxElement[] = [];
const declaredBy = new WeakMap<object, JsxElement[]>();

/** A page may also mount a `<Screen options>` of its own, which draws nothing. */
export function mountedScreens(nodes: Node[]): Node[] {
  const isScreen = ({ traits, fiber, props }: Node) => !traits && !fiber.child && !!props.options;
  return nodes.filter(isScreen);
}

/** The server decides whether one applies, since only it knows which JSX is the user's. */
export function declarationsOf(host: Node, mounted: Node[]): Declaration[] | undefined {
  if (!hasNavigator(host.owner)) return undefined;
  const texts = host.contents.map(({ text }) => text).filter(Boolean);
  if (texts.length === 0 && !host.traits?.control) return undefined;
  const found: Declaration[] = [];
  let route: unknown;
  for (let owner = host.owner; owner && found.length < MOST_DECLARATIONS; owner = owner.owner) {
    route ??= ownValue(owner.props.route, "name");
    const screens = screensOf(owner.props);
    if (screens.length === 0) continue;
    const page = host.traits?.control ? undefined : titled(mounted, texts);
    const screen = host.traits?.control && route ? named(screens, route) : titled(screens, texts);
    const stack = page ? stackOf(page.fiber) : screen && stackOfElement(screen);
    if (typeof stack === "number") found.push([owner.id, stack]);
  }
  return found.length > 0 ? found : undefined;
}

function hasNavigator(node: Node | null): boolean {
  let owner = node;
  while (owner && screensOf(owner.props).length === 0) owner = owner.owner;
  return owner !== null;
}

function named(screens: JsxElement[], route: unknown): JsxElement | undefined {
  return screens.find(({ props }) => (props as Props).name === route);
}

function titled<T extends { props: object }>(screens: T[], texts: unknown[]): T | undefined {
  const matches = screens.filter(({ props }) => {
    const { name, options } = props as Props;
    return [name, ...fieldsOf(options)].some((value) => texts.includes(value));
  });
  return matches.length === 1 ? matches[0] : undefined;
}

function screensOf(props: Props): JsxElement[] {
  if (typeof props.children !== "object") return NONE;
  let screens = declaredBy.get(props);
  if (!screens) {
    screens = [];
    collect(props.children, MOST_LEVELS, screens);
    declaredBy.set(props, screens);
  }
  return screens;
}

function collect(child: unknown, levels: number, screens: JsxElement[]): void {
  if (levels === 0 || typeof child !== "object" || !child) return;
  if (Array.isArray(child)) {
    for (const each of child) collect(each, levels - 1, screens);
    return;
  }
  const props = ownValue(child, "props") as Props | undefined;
  if (typeof props !== "object" || !props) return;
  if (typeof props.name === "string") screens.push(child as JsxElement);
  else collect(props.children, levels - 1, screens);
}
