// Drops the wrappers that say nothing and cover nothing, and names controls by their text, as iOS
// does.

import { type Box, intersection, isVisible } from "./box";
import { isControl, isField } from "./semantics";
import type { Visited } from "./walk";

/** A pressable that holds more texts than this is a container, and is not named by them. */
const MOST_NAMING_TEXTS = 4;

const speaks = (node: Visited) =>
  node.kind !== "Group" || Boolean(node.label || node.id || node.modal || node.scrollable);

export function flatten(nodes: Visited[], into: Visited[] = []): Visited[] {
  for (const node of nodes) {
    into.push(node);
    flatten(node.children, into);
  }
  return into;
}

export function fold(roots: Visited[], screen: Box): Visited[] {
  const onScreen = flatten(roots).filter(
    (node) => speaks(node) && isVisible(intersection(node.box, screen)),
  );
  const covers = (node: Visited) =>
    node.floats &&
    node.takesTouches &&
    isVisible(intersection(node.box, screen)) &&
    onScreen.some(
      (other) =>
        (other.layer ?? Infinity) < (node.layer ?? 0) &&
        isVisible(intersection(node.box, other.box)) &&
        !other.source.contains(node.source),
    );

  const foldNode = (node: Visited): Visited[] => {
    node.children = node.children.flatMap(foldNode);
    if (!speaks(node)) return covers(node) ? [node] : node.children;
    if (node.kind === "Heading" || isControl(node.kind)) nameByText(node);
    return [handDownId(node) ?? node];
  };
  // The browser's own modal blocks what comes after it too, which a tree can only say by order.
  const folded = roots.flatMap(foldNode);
  const dialogs: Visited[] = [];
  const withoutDialogs = (nodes: Visited[]): Visited[] =>
    nodes.filter((node) => {
      const isDialog = node.modal && node.source.nodeName === "DIALOG";
      if (isDialog) dialogs.push(node);
      node.children = withoutDialogs(node.children);
      return !isDialog;
    });
  return withoutDialogs(folded).concat(dialogs);
}

function nameByText(node: Visited) {
  if (isField(node.kind)) return;
  const inner = flatten(node.children);
  const texts = inner.flatMap((child) => child.label ?? []);
  const isContainer =
    texts.length > MOST_NAMING_TEXTS || inner.some((child) => isControl(child.kind));
  if (isContainer && node.kind === "GenericElement") return;
  node.label ??= texts.join(", ") || undefined;
  node.children = node.children.filter(
    (child) =>
      child.id ||
      isControl(child.kind) ||
      child.children.length > 0 ||
      (child.label && !node.label?.includes(child.label)),
  );
}

/** React Native for Web puts a Switch's test id on a wrapper around its input. */
function handDownId(node: Visited): Visited | undefined {
  const [only] = node.children;
  const isBareWrapper = node.kind === "Group" && !node.label && !node.modal && !node.floats;
  if (!isBareWrapper || node.children.length > 1 || only?.kind !== "CheckBox" || only.id) return;
  only.id = node.id;
  return only;
}
