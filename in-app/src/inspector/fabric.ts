// React Native's Fabric renderer, through calls that every version since 0.76 has.

import { descend, type Fiber, isHost, type Props, propsOf } from "./fiber";
import type { Box } from "./protocol";
import { isControlRole, type Renderer, stringOrNull } from "./renderer";

type Measured = (x: number, y: number, w: number, h: number, left: number, top: number) => void;

/** Both calls answer synchronously. */
interface UiManager {
  measure(node: unknown, done: Measured): void;
  findNodeAtPoint(node: unknown, x: number, y: number, done: (fiber: Fiber | null) => void): void;
}

const native = globalThis as { nativeFabricUIManager?: UiManager };

export function hasFabric(): boolean {
  return !!native.nativeFabricUIManager;
}

function shadowNode(host: Fiber): unknown {
  return (host.stateNode as { node?: unknown } | null)?.node;
}

function measure(host: Fiber): Box | null {
  let box: Box | null = null;
  const node = shadowNode(host);
  if (node) {
    native.nativeFabricUIManager?.measure(node, (_x, _y, width, height, left, top) => {
      if (width > 0 && height > 0) box = [left, top, width, height];
    });
  }
  return box;
}

function hitWithin(host: Fiber, x: number, y: number): Fiber | null {
  let found: Fiber | null = null;
  const node = shadowNode(host);
  if (node) {
    native.nativeFabricUIManager?.findNodeAtPoint(node, x, y, (fiber) => {
      found = fiber;
    });
  }
  return found;
}

/** What is drawn straight onto the screen, back to front. A modal is a window of its own. */
function windows(tops: Fiber[]): Fiber[] {
  const outermost: Fiber[] = [];
  const modals: Fiber[] = [];
  const visit = (fiber: Fiber, nested: boolean) => {
    if (!isHost(fiber)) return nested;
    if (fiber.type === "RCTModalHostView") modals.push(fiber);
    else if (!nested) outermost.push(fiber);
    return true;
  };
  for (const top of tops) descend(top, false, visit);
  return outermost.concat(modals);
}

/** Later styles win, as in `StyleSheet.flatten`. */
function display(style: unknown): unknown {
  if (!Array.isArray(style)) return (style as Props | null | undefined)?.display;
  return style.reduce((value, inner) => display(inner) ?? value, undefined);
}

export const fabric: Renderer = {
  measure,

  traits(host) {
    const props = propsOf(host);
    const type = host.type as string;
    const input = /TextInput/.test(type);
    const role = /Switch$/.test(type)
      ? "switch"
      : stringOrNull(props.role ?? props.accessibilityRole);
    const takesTouches = (type === "RCTText" ? props.isPressable : props.accessible) === true;
    return {
      testId: stringOrNull(props.testID),
      label: stringOrNull(props.accessibilityLabel ?? props["aria-label"]),
      role,
      control: input || takesTouches || isControlRole(role),
      input,
      picture: /Image|SvgView|Symbol/.test(type),
      muted:
        props["aria-hidden"] === true ||
        props.accessibilityElementsHidden === true ||
        props.importantForAccessibility === "no-hide-descendants",
      // react-native-screens detaches a screen whose `activityState` is 0.
      absent: display(props.style) === "none" || props.activityState === 0,
    };
  },

  hit(tops, x, y) {
    for (const host of windows(tops).reverse()) {
      const found = hitWithin(host, x, y);
      if (found) return found;
    }
    return null;
  },

  area(top) {
    let largest = 0;
    descend(top, true, (fiber) => {
      const box = isHost(fiber) ? measure(fiber) : null;
      if (!box) return true;
      largest = Math.max(largest, box[2] * box[3]);
      return undefined;
    });
    return largest;
  },
};
