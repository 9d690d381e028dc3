// Where typed text would go.

import { is } from "./content";
import { isField, roleOf } from "./semantics";

export type FocusedField = "none" | "read-only" | "single-line" | "multi-line" | "unknown";

function focusedElement(root: DocumentOrShadowRoot = document): Element | null {
  const element = root.activeElement;
  const inner = element && (is(element, "iframe") ? element.contentDocument : element.shadowRoot);
  return (inner && focusedElement(inner)) ?? element;
}

export function focusedField(): FocusedField {
  const element = focusedElement();
  if (element && is(element, "iframe")) return "unknown";
  if (!element || !isField(roleOf(element))) return "none";
  if ((element as HTMLInputElement).readOnly) return "read-only";
  return is(element, "input") ? "single-line" : "multi-line";
}

/** Before, in and after the selection. The server asks it of a secure field, in order to mask it. */
export function focusedText(): [string, string, string] | null {
  const element = focusedElement();
  if (!element || !(is(element, "input") || is(element, "textarea"))) return null;
  const { value, selectionStart: start, selectionEnd: end } = element;
  if (start === null || end === null) return null;
  return [value.slice(0, start), value.slice(start, end), value.slice(end)];
}

export function blurFocusedField() {
  const element = focusedElement();
  if (element && isField(roleOf(element))) (element as HTMLElement).blur();
}
