// React DOM, and so react-native-web.

import { type Fiber, propsOf } from "./fiber";
import { type Renderer, stringOrNull } from "./renderer";

const CONTROLS = /^(a|button|input|select|textarea)$/;

export const dom: Renderer = {
  measure(host) {
    const { left, top, width, height } = (host.stateNode as Element).getBoundingClientRect();
    return width > 0 && height > 0 ? [left, top, width, height] : null;
  },

  traits(host, box) {
    const props = propsOf(host);
    return {
      testId: stringOrNull(props["data-testid"]),
      label: stringOrNull(props["aria-label"]),
      control: CONTROLS.test(host.type as string) || props.tabIndex != null || !!props.onClick,
      input: host.type === "input" || host.type === "textarea",
      muted: String(props["aria-hidden"]) === "true" || !!props.inert,
      absent: !box && getComputedStyle(host.stateNode as Element).display === "none",
    };
  },

  hit(_tops, x, y) {
    for (let at = document.elementFromPoint(x, y); at; at = at.parentElement) {
      const key = Object.keys(at).find((name) => name.startsWith("__reactFiber$"));
      if (key) return Reflect.get(at, key) as Fiber;
    }
    return null;
  },

  area: () => innerWidth * innerHeight,
};
