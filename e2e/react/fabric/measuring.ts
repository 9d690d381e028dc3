// What JavaScript can learn of a layout, by the rules of `LayoutableShadowNode.cpp`. It knows nothing
// of where native containers put their views. Of transforms, only translations are applied.

import { type Box, contains, type Placed, type Point } from "./nodes.ts";

/** Those with the `RootNodeKind` trait. */
export function isMeasuringRoot({ name }: { name: string }): boolean {
  return ["Root", "RCTModalHostView", "RNSModalScreen"].includes(name);
}

/** The frame in its parent, transformed. */
export function movedFrame({ frame: [left, top, width, height], props }: Placed): Box {
  const steps: Record<string, unknown>[] = Array.isArray(props.transform) ? props.transform : [];
  const total = (key: string) => steps.reduce((sum, step) => sum + (Number(step[key]) || 0), 0);
  return [left + total("translateX"), top + total("translateY"), width, height];
}

/** From the nearest measuring root above the view, whose own origin does not count. */
export function pageBox(view: Placed): Box {
  const box = movedFrame(view);
  for (let above = view.parent; above && !isMeasuringRoot(above.node); above = above.parent) {
    const [left, top] = movedFrame(above);
    box[0] += left - above.scrolled[0];
    box[1] += top - above.scrolled[1];
  }
  return box;
}

/** `point` is in the space of the view's parent. `childrenOf` lists those that may be hit. */
export function viewAt(
  view: Placed,
  point: Point,
  childrenOf = (parent: Placed) => parent.children,
): Placed | undefined {
  const { pointerEvents, overflow } = view.props;
  const frame = movedFrame(view);
  const isInside = contains(frame, point);
  if (pointerEvents === "none" || (!isInside && overflow && overflow !== "visible")) return;
  if (pointerEvents === "box-only") return isInside ? view : undefined;
  const [x, y] = view.scrolled;
  const inner: Point = [point[0] - frame[0] + x, point[1] - frame[1] + y];
  const order = (child: Placed) => child.props.zIndex ?? 0;
  const backToFront = childrenOf(view).toSorted((a, b) => order(a) - order(b));
  for (const child of backToFront.reverse()) {
    const found = viewAt(child, inner, childrenOf);
    if (found) return found;
  }
  return isInside && pointerEvents !== "box-none" ? view : undefined;
}
