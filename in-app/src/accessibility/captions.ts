// Which `<label>` names which control. A control's own `labels` searches the whole document, which
// a long list of controls cannot afford.

export type CaptionOf = (control: Element) => Element | undefined;

function captionsIn(root: ParentNode): Map<Element | null, Element> {
  // Reversed, so that the first of a control's captions wins.
  const captions = [...root.querySelectorAll("label")].reverse();
  return new Map(captions.map((caption) => [caption.control, caption]));
}

/** Holds until the page changes, so it serves one reading. */
export function indexCaptions(): CaptionOf {
  const byRoot = new Map<Node, Map<Element | null, Element>>();
  return (control) => {
    const root = control.getRootNode() as ParentNode;
    if (!byRoot.has(root)) byRoot.set(root, captionsIn(root));
    return byRoot.get(root)?.get(control);
  };
}
