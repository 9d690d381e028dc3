// Fabric's native half: a shadow tree laid out by the real Yoga. Text sizes and hit tests are ours.

import Yoga, { Edge, Gutter, PositionType, type Node as YogaNode } from "yoga-layout";

export type Box = [left: number, top: number, width: number, height: number];

export interface ShadowNode {
  tag: number;
  name: string;
  // biome-ignore lint/suspicious/noExplicitAny: props come from React Native's own validation
  props: Record<string, any>;
  fiber?: unknown;
  children: ShadowNode[];
}

type Emit = (fiber: unknown, type: string, event: object) => void;

const EDGES = {
  "": Edge.All,
  Top: Edge.Top,
  Left: Edge.Left,
  Right: Edge.Right,
  Bottom: Edge.Bottom,
  Horizontal: Edge.Horizontal,
  Vertical: Edge.Vertical,
};

export function textOf(node: ShadowNode): string {
  return node.props.text ?? node.children.map(textOf).join("");
}

function constant(prefix: string, value: string) {
  return Reflect.get(Yoga, prefix + value.toUpperCase().replace("-", "_"));
}

function yogaOf(node: ShadowNode): YogaNode {
  const yoga = Yoga.Node.create();
  const { props } = node;
  for (const [suffix, edge] of Object.entries(EDGES)) {
    yoga.setPadding(edge, props[`padding${suffix}`] ?? undefined);
    yoga.setMargin(edge, props[`margin${suffix}`] ?? undefined);
    yoga.setPosition(edge, props[suffix.toLowerCase() || "inset"] ?? undefined);
  }
  yoga.setFlex(props.flex ?? undefined);
  yoga.setFlexGrow(props.flexGrow ?? undefined);
  yoga.setFlexShrink(props.flexShrink ?? undefined);
  yoga.setWidth(props.width ?? "auto");
  yoga.setHeight(props.height ?? "auto");
  yoga.setMinWidth(props.minWidth ?? undefined);
  yoga.setGap(Gutter.All, props.gap ?? undefined);
  if (props.position === "absolute") yoga.setPositionType(PositionType.Absolute);
  if (props.overflow) yoga.setOverflow(constant("OVERFLOW_", props.overflow));
  if (props.flexDirection) yoga.setFlexDirection(constant("FLEX_DIRECTION_", props.flexDirection));
  if (props.alignItems) yoga.setAlignItems(constant("ALIGN_", props.alignItems));
  if (props.justifyContent) yoga.setJustifyContent(constant("JUSTIFY_", props.justifyContent));

  if (node.name === "RCTText") {
    const size = props.fontSize ?? 14;
    yoga.setMeasureFunc(() => ({ width: textOf(node).length * size * 0.55, height: size * 1.2 }));
  } else if (node.name.includes("Switch")) {
    yoga.setWidth(51);
    yoga.setHeight(31);
  } else {
    for (const [index, child] of node.children.entries()) yoga.insertChild(yogaOf(child), index);
  }
  return yoga;
}

export class Surface {
  root: ShadowNode;
  private placed = new Map<number, { node: ShadowNode; box: Box }>();
  private emit: Emit = () => {};

  constructor(
    width: number,
    height: number,
    private onCommit: () => void,
  ) {
    this.root = { tag: 1, name: "Root", props: { width, height }, children: [] };
  }

  boxOf = (node: ShadowNode): Box | undefined => this.placed.get(node.tag)?.box;

  tap(x: number, y: number): void {
    const node = this.hit(this.root, x, y);
    if (!node) return;
    const place = { pageX: x, pageY: y, locationX: 1, locationY: 1 };
    const touch = { ...place, identifier: 0, target: node.tag, timestamp: Date.now() };
    const event = { ...touch, changedTouches: [touch] };
    this.emit(node.fiber, "topTouchStart", { ...event, touches: [touch] });
    this.emit(node.fiber, "topTouchEnd", { ...event, touches: [] });
  }

  /** `nativeFabricUIManager`. */
  manager(): object {
    const clone = (node: ShadowNode, children: ShadowNode[], props?: object) => ({
      ...node,
      children,
      props: { ...node.props, ...props },
    });
    return {
      createNode: (tag: number, name: string, _root: number, props: object, fiber: unknown) =>
        clone({ tag, name, fiber, props: {}, children: [] }, [], props),
      cloneNodeWithNewChildren: (node: ShadowNode) => clone(node, []),
      cloneNodeWithNewProps: (node: ShadowNode, props: object) =>
        clone(node, [...node.children], props),
      cloneNodeWithNewChildrenAndProps: (node: ShadowNode, props: object) => clone(node, [], props),
      createChildSet: () => [],
      appendChild: (parent: ShadowNode, child: ShadowNode) => parent.children.push(child),
      appendChildToSet: (set: ShadowNode[], child: ShadowNode) => set.push(child),
      completeRoot: (_root: number, children: ShadowNode[]) => this.commit(children),
      registerEventHandler: (emit: Emit) => {
        this.emit = emit;
      },
      measure: (node: ShadowNode, done: (...values: number[]) => void) => {
        const [left, top, width, height] = this.boxOf(node) ?? [0, 0, 0, 0];
        done(0, 0, width, height, left, top);
      },
      getBoundingClientRect: this.boxOf,
      findNodeAtPoint: (node: ShadowNode, x: number, y: number, done: (fiber: unknown) => void) =>
        done(this.hit(node, x, y)?.fiber ?? null),
      setIsJSResponder() {},
      dispatchCommand() {},
      setNativeProps() {},
      unstable_DefaultEventPriority: 0,
      unstable_DiscreteEventPriority: 1,
      unstable_ContinuousEventPriority: 2,
      unstable_IdleEventPriority: 3,
      unstable_getCurrentEventPriority: () => 0,
    };
  }

  private commit(children: ShadowNode[]): void {
    this.root.children = children;
    const yoga = yogaOf(this.root);
    yoga.calculateLayout(undefined, undefined);
    this.placed.clear();
    this.place(this.root, yoga, 0, 0);
    yoga.freeRecursive();
    this.onCommit();
  }

  private place(node: ShadowNode, yoga: YogaNode, x: number, y: number): void {
    const { left, top, width, height } = yoga.getComputedLayout();
    this.placed.set(node.tag, { node, box: [x + left, y + top, width, height] });
    for (const [index, child] of node.children.slice(0, yoga.getChildCount()).entries()) {
      this.place(child, yoga.getChild(index), x + left, y + top);
    }
  }

  private hit({ tag }: ShadowNode, x: number, y: number): ShadowNode | undefined {
    const placed = this.placed.get(tag);
    if (!placed || placed.node.props.pointerEvents === "none") return undefined;
    const { node, box } = placed;
    if (x < box[0] || y < box[1] || x > box[0] + box[2] || y > box[1] + box[3]) return undefined;
    for (const child of node.children.toReversed()) {
      const found = this.hit(child, x, y);
      if (found) return found;
    }
    return node.props.pointerEvents === "box-none" ? undefined : node;
  }
}
