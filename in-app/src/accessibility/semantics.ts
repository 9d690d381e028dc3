// What one element is and says, under iOS's type names. A password's text never leaves here.

import type { CaptionOf } from "./captions";
import { is, shownText } from "./content";

export type Semantics = {
  kind: string;
  subrole?: string;
  label?: string;
  value?: string;
  id?: string;
  placeholder?: string;
  disabled?: boolean;
  focused?: boolean;
  selected?: boolean;
  checked?: boolean;
  modal?: boolean;
};

function table(namesByKind: Record<string, string>): Map<string, string> {
  const entries = Object.entries(namesByKind);
  return new Map(entries.flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind])));
}

const KIND_OF_ROLE = table({
  Button: "button",
  CheckBox: "checkbox switch menuitemcheckbox",
  ComboBox: "combobox",
  Heading: "heading",
  Image: "img image",
  Incrementor: "spinbutton",
  Link: "link",
  MenuItem: "menuitem option treeitem",
  ProgressIndicator: "progressbar",
  RadioButton: "radio tab menuitemradio",
  SearchField: "searchbox",
  Slider: "slider",
  TextField: "textbox",
});

const KIND_OF_TAG = table({
  Button: "button summary",
  Heading: "h1 h2 h3 h4 h5 h6",
  Image: "img canvas video",
  PopUpButton: "select",
  ProgressIndicator: "progress meter",
  TextArea: "textarea",
});

const KIND_OF_INPUT = table({
  Button: "button submit reset image file color",
  CheckBox: "checkbox",
  RadioButton: "radio",
  SearchField: "search",
  SecureTextField: "password",
  Slider: "range",
});

const SUBROLE_OF_ROLE = table({ AXSwitch: "switch", AXTabButton: "tab" });

const FIELDS = new Set(["TextField", "SecureTextField", "SearchField", "TextArea"]);
const PASSIVE = new Set(["Group", "ScrollArea", "StaticText", "Heading", "Image"]);

export const isField = (kind: string) => FIELDS.has(kind);

export const isControl = (kind: string) => !PASSIVE.has(kind) && kind !== "ProgressIndicator";

export function kindOf(element: Element): string {
  if (is(element, "input")) return KIND_OF_INPUT.get(element.type) ?? "TextField";
  if (is(element, "textarea")) return "TextArea";
  if (element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable) {
    return "TextArea";
  }
  const role = element.getAttribute("role");
  const known = KIND_OF_ROLE.get(role ?? "") ?? KIND_OF_TAG.get(element.localName);
  if (known) return known;
  if (is(element, "a") && element.hasAttribute("href")) return "Link";
  // A Pressable without a role is only focusable, and only marked disabled when it is.
  const isPressable =
    (element.hasAttribute("tabindex") && (element as HTMLElement).tabIndex >= 0) ||
    element.hasAttribute("aria-disabled") ||
    element.hasAttribute("onclick");
  return isPressable && role !== "dialog" && role !== "tabpanel" ? "GenericElement" : "Group";
}

export function semanticsOf(element: Element, kind: string, captionOf: CaptionOf): Semantics {
  const semantics: Semantics = {
    kind,
    label: labelOf(element, captionOf(element)),
    id: element.getAttribute("data-testid") ?? undefined,
    modal: flag(element, "aria-modal") || (is(element, "dialog") && element.matches(":modal")),
  };
  if (PASSIVE.has(kind)) return semantics;

  const toggles = is(element, "input") && (kind === "CheckBox" || kind === "RadioButton");
  const checked = toggles ? element.checked : flag(element, "aria-checked");
  return Object.assign(semantics, {
    subrole: SUBROLE_OF_ROLE.get(element.getAttribute("role") ?? ""),
    id: semantics.id ?? (element.id || undefined),
    value: checked === undefined ? readValue(element, kind) : checked ? "1" : "0",
    placeholder: element.getAttribute("placeholder") || undefined,
    disabled: flag(element, "aria-disabled") || element.matches(":disabled"),
    focused: isField(kind) ? element.matches(":focus") : undefined,
    selected: flag(element, "aria-selected") ?? flag(element, "aria-pressed"),
    checked,
  });
}

function flag(element: Element, name: string): boolean | undefined {
  const text = element.getAttribute(name);
  return text === null ? undefined : text === "true";
}

/** The name that the author gave it, as opposed to the text that it holds. */
function labelOf(element: Element, caption: string | undefined): string | undefined {
  const root = element.getRootNode() as Document;
  const named = element.getAttribute("aria-labelledby")?.split(/\s+/);
  const label =
    named
      ?.map((id) => root.getElementById(id)?.textContent ?? "")
      .join(" ")
      .trim() ||
    element.getAttribute("aria-label") ||
    caption ||
    element.getAttribute("alt") ||
    (is(element, "input") && /^(button|submit|reset)$/.test(element.type) && element.value) ||
    element.getAttribute("title");
  return label || undefined;
}

function readValue(element: Element, kind: string): string | undefined {
  if (is(element, "select")) return element.selectedOptions[0]?.label;
  if (is(element, "progress") || is(element, "meter")) return String(element.value);
  if (is(element, "input") || is(element, "textarea")) {
    if (kind === "SecureTextField") return "•".repeat([...element.value].length);
    return kind === "Button" ? undefined : element.value;
  }
  if (isField(kind)) return shownText(element);
  const value = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  return value ?? undefined;
}
