// Drops the wrappers that say nothing, group nothing and cover nothing, and names controls by their
// text, as iOS does.

import { type Box, intersection, isVisible } from "./box";
import { isControl, isField } from "./semantics";
import type { Visited } from "./walk";

/** A pressable that holds more texts than this is a container, and is not named by them. */
const MOST_NAMING_TEXTS = 4;

const speaks = (node: Visited) =>
  node.role !== "group" ||
  Boolean(
    node.label || node.id || node.modal || node.scrolling || node.clips || node.unread || node.css,
  );

function flatten(nodes: Visited[], into: Visited[] = []): Visited[] {
  for (const node of nodes) {
    into.push(node);
    for (const child of node.children) child.layer ??= node.layer;
    flatten(node.children, into);
  }
  return into;
}

export function fold(roots: Visited[], screen: Box): Visited[] {
  const onScreen = flatten(roots).filter(
    (node) => speaks(node) && isVisible(intersection(node.box, screen)),
  );
  const covers = (node: Visited) =>
    Boolean(node.floats && node.obstructs) &&
    isVisible(intersection(node.box, screen)) &&
    onScreen.some(
      (other) =>
        (other.layer ?? Infinity) < (node.layer ?? 0) &&
        isVisible(intersection(node.box, other.box)) &&
        !other.source.contains(node.source),
    );

  const foldNode = (node: Visited): Visited[] => {
    node.children = node.children.flatMap(foldNode);
    if (!speaks(node)) {
      node.obstructs = covers(node);
      // What belongs together, such as a row, stays together.
      return node.obstructs || node.children.length > 1 ? [node] : node.children;
    }
    if (node.role === "heading" || isControl(node.role)) nameByText(node);
    return [handDownId(node) ?? node];
  };
  // The root holds the page, so the page's own outermost wrappers group nothing.
  let folded = roots.flatMap(foldNode);
  for (let [only] = folded; only && folded.length === 1 && !speaks(only); [only] = folded) {
    folded = only.children;
  }
  return folded;
}

function nameByText(node: Visited) {
  if (isField(node.role)) return;
  const inner = flatten(node.children);
  if (inner.some((child) => isControl(child.role) || child.scrolling)) return;
  const texts = inner.flatMap((child) => child.label ?? []);
  if (texts.length > MOST_NAMING_TEXTS && node.role === "pressable") return;
  node.label ??= texts.join(", ") || undefined;
  node.icon ??= inner.find((child) => child.icon)?.icon;
  const saysMore = (child: Visited): Visited[] => {
    const isNews = child.label ? child.label !== node.label : child.role === "progress";
    return child.id || child.css || child.unread || isNews
      ? [child]
      : child.children.flatMap(saysMore);
  };
  node.children = node.children.flatMap(saysMore);
}

/** React Native for Web puts a Switch's test id on a wrapper around its input. */
function handDownId(node: Visited): Visited | undefined {
  const [only] = node.children;
  const isBareWrapper = node.role === "group" && !node.label && !node.modal && !node.floats;
  if (!isBareWrapper || node.children.length > 1 || !only?.checked || only.id) return;
  only.id = node.id;
  if (node.css) only.css = [...node.css, ...(only.css ?? [])];
  return only;
}
