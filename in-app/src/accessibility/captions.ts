// Which `<label>` names which control. A control's own `labels` searches the whole document, which
// a long list of controls cannot afford.

import { shownText } from "./content";

export type CaptionOf = (control: Element) => string | undefined;

/** Of a control's captions, the first that says anything; empty where none does. */
function captionsIn(root: ParentNode): Map<Element, string> {
  const captions = new Map<Element, string>();
  for (const caption of root.querySelectorAll("label")) {
    const { control } = caption;
    if (control && !captions.get(control)) captions.set(control, shownText(caption).trim());
  }
  return captions;
}

/** Holds until the page changes, so it serves one reading. */
export function indexCaptions(): CaptionOf {
  const byRoot = new Map<Node, Map<Element, string>>();
  return (control) => {
    const root = control.getRootNode() as ParentNode;
    if (!byRoot.has(root)) byRoot.set(root, captionsIn(root));
    return byRoot.get(root)?.get(control);
  };
}
