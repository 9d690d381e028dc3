// Knows whether the page is drawn differently than at the mark. A pressed button's style comes and
// goes, so attributes are compared with what they were.

/** States that only matter to a style sheet while a finger or the focus is on the element. */
const FLEETING = "data-focusvisible-polyfill";

let atMark: Map<Element, Map<string, string | null>> | undefined;
let isRestructured = false;

export function markDrawing() {
  atMark = new Map();
  isRestructured = false;
}

export function noteMutations(records: MutationRecord[]) {
  for (const { target, attributeName, oldValue } of records) {
    if (!atMark || isRestructured) return;
    if (attributeName === null) {
      isRestructured ||= !document.head?.contains(target);
      // Nothing more needs comparing, and removed elements must not be kept alive.
      if (isRestructured) atMark.clear();
    } else if (attributeName !== FLEETING) {
      const attributes = atMark.get(target as Element) ?? new Map();
      if (!attributes.has(attributeName)) attributes.set(attributeName, oldValue);
      atMark.set(target as Element, attributes);
    }
  }
}

export function hasRedrawn(): boolean {
  const differs = ([element, attributes]: [Element, Map<string, string | null>]) =>
    [...attributes].some(([name, was]) => (element.getAttribute(name) ?? "") !== (was ?? ""));
  return isRestructured || [...(atMark ?? [])].some(differs);
}
