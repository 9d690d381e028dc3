// The little that differs between React DOM and Fabric.

import type { Fiber } from "./fiber";
import type { Box } from "./protocol";

export interface HostTraits {
  testId: string | null;
  label: string | null;
  /** Takes touches or text. */
  control: boolean;
  /** Whatever text it holds is the user's input. */
  input: boolean;
  /** Hidden from assistive technology, with all that it holds. */
  muted: boolean;
  /** Not drawn, with all that it holds. */
  absent: boolean;
}

export interface Renderer {
  measure(host: Fiber): Box | null;
  traits(host: Fiber, box: Box | null): HostTraits;
  /** The host that a touch would reach; possibly its alternate. */
  hit(tops: Fiber[], x: number, y: number): Fiber | null;
  /** The area of the window that `top` draws in. */
  area(top: Fiber): number;
}

export function stringOrNull(value: unknown): string | null {
  return typeof value === "string" && value ? value : null;
}
