// Fabric's native half: it takes React's commits, answers measurements, and sends views' events.

import { layOut } from "./layout.ts";
import { isMeasuringRoot, pageBox, viewAt } from "./measuring.ts";
import type { Box, Placed, Point, Props, ShadowNode } from "./nodes.ts";
import type { Engine } from "./runtime.ts";
import { Front, sheetSize, type Window } from "./screen.ts";

type Emit = (fiber: unknown, type: string, event: object) => void;
type Done = (...values: number[]) => void;

const NOWHERE: Box = [0, 0, 0, 0];
/** Makes Worklets hand a shadow node to its other runtime whole, as it does a native one. */
const NATIVE_OBJECT = { REANIMATED_MAGIC_KEY: true };

export class Surface {
  root: ShadowNode;
  private placed = new Map<number, Placed>();
  private nativeProps = new Map<number, Props>();
  private scrolls = new Map<number, Point>();
  private emit: Emit = () => {};

  constructor(
    readonly window: Window,
    private onChange: (front: Front) => void,
  ) {
    const [width, height] = window.size;
    this.root = { tag: 1, name: "Root", props: { width, height }, children: [] };
  }

  /** What `react-native-safe-area-context` reports. The Android app is not edge to edge. */
  get safeArea() {
    const [width, height] = this.window.size;
    const [top, bottom] = this.window.isIos ? [62, 34] : [0, 0];
    return { frame: { x: 0, y: 0, width, height }, insets: { top, bottom, left: 0, right: 0 } };
  }

  tap(point: Point): void {
    const view = this.front().viewAt(point);
    if (!view) return;
    const { fiber, tag, name } = view.node;
    if (name.includes("Switch")) {
      this.emit(fiber, "topChange", { target: tag, value: !(view.props.value ?? view.props.on) });
      return;
    }
    const place = { pageX: point[0], pageY: point[1], locationX: 1, locationY: 1 };
    const touch = { ...place, identifier: 0, target: tag, timestamp: Date.now() };
    const event = { ...touch, changedTouches: [touch] };
    this.emit(fiber, "topTouchStart", { ...event, touches: [touch] });
    this.emit(fiber, "topTouchEnd", { ...event, touches: [] });
  }

  /** Moves the nearest scroll view of the drag's direction as far as the finger, with no fling. */
  drag(from: Point, to: Point): void {
    const axis = Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]) ? 0 : 1;
    const length = (view?: Placed) => view?.frame[axis === 0 ? 2 : 3] ?? 0;
    const room = (view: Placed) => length(view.children.at(-1)) - length(view);
    let view = this.front().viewAt(from);
    while (view && !(view.node.name.endsWith("ScrollView") && room(view) > 0)) view = view.parent;
    if (!view) return;
    const offset: Point = [...view.scrolled];
    offset[axis] = Math.max(0, Math.min(room(view), offset[axis] + from[axis] - to[axis]));
    this.scrolls.set(view.node.tag, offset);
    this.layOut();
    const size = ([, , width, height]: Box) => ({ width, height });
    this.emit(view.node.fiber, "topScroll", {
      contentOffset: { x: offset[0], y: offset[1] },
      contentSize: size(view.children.at(-1)?.frame ?? NOWHERE),
      layoutMeasurement: size(view.frame),
    });
  }

  /** Props that do not pass through React, and outlast its commits. */
  setNativeProps(updates: [ShadowNode, Props][]): void {
    for (const [{ tag }, props] of updates) {
      this.nativeProps.set(tag, { ...this.nativeProps.get(tag), ...props });
    }
    this.layOut();
  }

  /** What `nativeFabricUIManager` and the DOM module both offer. */
  measurements() {
    const box = (node: ShadowNode) => {
      const view = this.placed.get(node.tag);
      return view ? pageBox(view) : NOWHERE;
    };
    return {
      getBoundingClientRect: box,
      measureInWindow: (node: ShadowNode, done: Done) => done(...box(node)),
      measure: (node: ShadowNode, done: Done) => {
        const [x, y] = this.placed.get(node.tag)?.frame ?? NOWHERE;
        const [left, top, width, height] = box(node);
        done(x, y, width, height, left, top);
      },
      measureLayout: (node: ShadowNode, outer: ShadowNode, fail: Done, done: Done) => {
        const view = this.placed.get(node.tag);
        let [left, top, above] = [0, 0, view];
        for (; above && above.node.tag !== outer.tag; above = above.parent) {
          left += above.frame[0];
          top += above.frame[1];
        }
        if (view && above) done(left, top, view.frame[2], view.frame[3]);
        else fail();
      },
      setNativeProps: (node: ShadowNode, props: Props) => this.setNativeProps([[node, props]]),
    };
  }

  /** `nativeFabricUIManager`, for one run of the app. */
  manager({ copyIn }: Engine): object {
    for (const byTag of [this.placed, this.nativeProps, this.scrolls]) byTag.clear();
    const clone = (node: ShadowNode, children: ShadowNode[], props?: object) => ({
      ...node,
      ...NATIVE_OBJECT,
      children,
      props: { ...node.props, ...props },
    });
    return {
      ...this.measurements(),
      createNode: (tag: number, name: string, _root: number, props: object, fiber: unknown) =>
        clone({ tag, name, fiber, props: {}, children: [] }, [], props),
      cloneNodeWithNewChildren: (node: ShadowNode) => clone(node, []),
      cloneNodeWithNewProps: (node: ShadowNode, props: object) =>
        clone(node, [...node.children], props),
      cloneNodeWithNewChildrenAndProps: (node: ShadowNode, props: object) => clone(node, [], props),
      createChildSet: () => [],
      appendChild: (parent: ShadowNode, child: ShadowNode) => parent.children.push(child),
      appendChildToSet: (set: ShadowNode[], child: ShadowNode) => set.push(child),
      completeRoot: (_root: number, children: ShadowNode[]) => {
        this.root.children = children;
        this.layOut();
      },
      registerEventHandler: (emit: Emit) => {
        this.emit = (fiber, type, event) => emit(fiber, type, copyIn(event));
      },
      findNodeAtPoint: (node: ShadowNode, x: number, y: number, done: (fiber: unknown) => void) => {
        const view = this.placed.get(node.tag);
        done((view && viewAt(view, [x, y])?.node.fiber) ?? null);
      },
      findShadowNodeByTag_DEPRECATED: (tag: number) => this.placed.get(tag)?.node,
      setIsJSResponder() {},
      dispatchCommand() {},
      sendAccessibilityEvent() {},
      configureNextLayoutAnimation() {},
      unstable_DefaultEventPriority: 0,
      unstable_DiscreteEventPriority: 1,
      unstable_ContinuousEventPriority: 2,
      unstable_IdleEventPriority: 3,
      unstable_getCurrentEventPriority: () => 0,
    };
  }

  private front(): Front {
    return new Front(this.placed.get(this.root.tag) as Placed);
  }

  private propsOf(node: ShadowNode): Props {
    const props = { ...node.props, ...this.nativeProps.get(node.tag) };
    if (node === this.root || !isMeasuringRoot(node)) return props;
    const [width, height] = sheetSize(node, this.window);
    return { ...props, position: "absolute", width, height };
  }

  private layOut(): void {
    const before = this.placed;
    this.placed = layOut(this.root, {
      propsOf: (node) => this.propsOf(node),
      scrollOf: ({ tag }) => this.scrolls.get(tag) ?? [0, 0],
    });
    const { emit } = this;
    const later = (...event: Parameters<Emit>) => setImmediate(emit, ...event);
    for (const [tag, { node, frame }] of this.placed) {
      if (`${before.get(tag)?.frame}` === `${frame}`) continue;
      const [x, y, width, height] = frame;
      if (node.props.onLayout) later(node.fiber, "topLayout", { layout: { x, y, width, height } });
      if (node.name === "RNCSafeAreaProvider") later(node.fiber, "topInsetsChange", this.safeArea);
    }
    this.onChange(this.front());
  }
}
