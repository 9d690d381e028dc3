// Asks React how far it is with the page. Server HTML looks like the app, but has no handlers.

interface Fiber {
  tag: number;
  child: Fiber | null;
  sibling: Fiber | null;
  stateNode: unknown;
  memoizedState: { isDehydrated?: boolean; dehydrated?: Node | null } | null;
}

interface Root {
  current: Fiber;
  /** -1 unless a commit is put off, as when a Suspense fallback has only just appeared. */
  timeoutHandle?: number;
}

const SUSPENSE = 13;

export function reactRoots(): Root[] {
  const roots: Root[] = [];
  for (const node of [document, ...document.querySelectorAll("*")]) {
    const key = Object.keys(node).find((name) => name.startsWith("__reactContainer$"));
    const root = key && (Reflect.get(node, key) as Fiber | null)?.stateNode;
    if (root) roots.push(root as Root);
  }
  return roots;
}

export function hasDelayedCommit(root: Root): boolean {
  return (root.timeoutHandle ?? -1) !== -1;
}

/** Whether the root, or a Suspense boundary that shows something, is still server HTML. */
export function isHydrating(root: Root): boolean {
  if (root.current.memoizedState?.isDehydrated) return true;
  const waiting = [root.current];
  for (let fiber = waiting.pop(); fiber; fiber = waiting.pop()) {
    const opening = fiber.tag === SUSPENSE && fiber.memoizedState?.dehydrated;
    if (opening && showsContent(opening)) return true;
    if (fiber.sibling) waiting.push(fiber.sibling);
    if (fiber.child) waiting.push(fiber.child);
  }
  return false;
}

/** The server writes a boundary between the comments `$` and `/$`. */
function showsContent(opening: Node): boolean {
  let depth = 1;
  for (let node = opening.nextSibling; node && depth > 0; node = node.nextSibling) {
    if (node instanceof Comment && node.data.startsWith("$")) depth++;
    if (node instanceof Comment && node.data === "/$") depth--;
    if (node instanceof Element && takesSpace(node)) return true;
  }
  return false;
}

/** By range, since an element with `display: contents` has no box of its own. */
function takesSpace(element: Element): boolean {
  const range = document.createRange();
  range.selectNode(element);
  return range.getClientRects().length > 0;
}
