// A control's state, from the props of the components that are that control. A component that
// draws other things too says nothing, so a selected card does not select the button inside it.

import { nameOf, ownValue, type Props } from "./fiber";
import { isBuiltAround, isWholly, type Node } from "./nodes";
import type { State } from "./protocol";
import { wasEverSecure } from "./secure";

const TOGGLE_ROLES = /^(checkbox|radio|switch)$/;
const STATUSES = new Map<unknown, State["checked"]>([
  ["checked", "on"],
  ["unchecked", "off"],
  ["indeterminate", "mixed"],
]);

export function stateOf(control: Node): State {
  const whole = ownersThat(isWholly, control);
  if (control.traits?.input) {
    const around = ownersThat(isBuiltAround, control);
    return {
      secure: around.some(({ fiber }) => wasEverSecure(fiber)) || undefined,
      disabled: flag(around, "disabled", "isDisabled") || undefined,
      busy: flag(whole, "busy", "loading", "isLoading") || undefined,
    };
  }
  // What is known to be a toggle may have its label beside it.
  const role = control.traits?.role ?? null;
  const toggles = TOGGLE_ROLES.test(role ?? "") ? ownersThat(isBuiltAround, control) : whole;
  const said = toggles.map(({ props }) => checkedIn(props, role));
  // Kits tell accessibility that a mixed box is not checked.
  const checked = said.includes("mixed") ? "mixed" : said.find(Boolean);
  return {
    checked,
    switch:
      (checked && whole.some(({ fiber }) => /Switch|Toggle$/.test(nameOf(fiber)))) || undefined,
    selected: flag(whole, "selected", "isSelected"),
    busy: flag(whole, "busy", "loading", "isLoading") || undefined,
    disabled: flag(whole, "disabled", "isDisabled") || undefined,
  };
}

/** The control and its owners, innermost first, for as long as they pass the test. */
function ownersThat(test: (owner: Node, control: Node) => boolean, control: Node): Node[] {
  const nodes = [control];
  for (let node = control.owner; node && test(node, control); node = node.owner) nodes.push(node);
  return nodes;
}

/** The innermost that says. The first name is also the one that accessibility has for it. */
function flag(nodes: Node[], name: string, ...synonyms: string[]): boolean | undefined {
  for (const { props } of nodes) {
    const said = [accessible(props, name), props[name], ...synonyms.map((it) => props[it])];
    const value = said.find(isBoolean);
    if (value !== undefined) return value;
  }
  return undefined;
}

function accessible(props: Props, name: string): unknown {
  return props[`aria-${name}`] ?? ownValue(props.accessibilityState, name);
}

function checkedIn(props: Props, role: string | null): State["checked"] {
  const said = [accessible(props, "checked"), props.checked, props.isChecked];
  const isMixed = said.some((it) => it === "mixed" || it === "indeterminate");
  if (isMixed || props.indeterminate === true || props.isIndeterminate === true) return "mixed";
  // The `value` of a radio button or a plain button is what it stands for, not whether it is on.
  const holdsValue =
    role === "button"
      ? !!(props.onValueChange ?? props.onToggle)
      : role !== "radio" && role !== "tab";
  const isOn = said.concat(holdsValue ? [props.value] : []).find(isBoolean);
  return STATUSES.get(props.status) ?? (isOn === undefined ? undefined : isOn ? "on" : "off");
}

function isBoolean(value: unknown): value is boolean {
  return typeof value === "boolean";
}
