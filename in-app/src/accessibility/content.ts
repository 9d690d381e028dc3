// What an element holds as it is rendered, which slots and closed controls make differ from the DOM.

/** By name, because `instanceof` fails for the elements of another frame. */
export function is<Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): element is HTMLElementTagNameMap[Tag] {
  return element.localName === tag;
}

export function childrenOf(element: Element): Iterable<Node> {
  if (is(element, "slot") && element.assignedNodes().length > 0) return element.assignedNodes();
  if (is(element, "details") && !element.open) return element.querySelectorAll(":scope > summary");
  return (element.shadowRoot ?? element).childNodes;
}

/** `innerText` lists every option of a closed menu, and leaves out what is slotted in. */
const misleadsInnerText = (element: Element) =>
  is(element, "slot") ||
  (element.firstElementChild !== null && element.querySelector("select, slot") !== null);

/** As the user sees it: transformed by CSS, and without its hidden parts. */
export function shownText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: the rendered text is what is wanted
  if (!misleadsInnerText(element)) return (element as HTMLElement).innerText ?? element.textContent;
  return textOfChildren(element).replace(/\s+/g, " ").trim();
}

const textOfChildren = (element: Element) => [...childrenOf(element)].map(textOfChild).join("");

function textOfChild(node: Node): string {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  const element = node as Element;
  const { display } = getComputedStyle(element);
  if (display === "none") return "";
  if (is(element, "select") || is(element, "br")) return " ";
  const text = misleadsInnerText(element) ? textOfChildren(element) : shownText(element);
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/** Half of a surrogate pair, as cutting an emoji leaves, is not valid in JSON for other readers. */
export const wellFormed = (text: string | undefined) => text?.replace(/\p{Surrogate}/gu, "\uFFFD");
