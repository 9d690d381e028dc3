// Sets a field whose value a user picks, with the events that picking sends. Headless Chrome draws
// no picker to do it in.

import { is } from "./content";
import { elementWith } from "./handles";

/** Why nothing was set, and what the field would take. */
export type Refusal = { cause: string; takes: string };

const FORMATS: Record<string, string> = {
  color: "#1a2b3c",
  date: "2027-03-09",
  "datetime-local": "2027-03-09T14:30",
  month: "2027-03",
  time: "14:30",
  week: "2027-W10",
};
const LISTED_OPTIONS = 20;

export function pick(handle: number, text: string): Refusal | null {
  const field = elementWith(handle);
  if (!field) return { cause: "it has gone", takes: "another try, after a new snapshot" };
  const refusal = is(field, "select")
    ? choose(field, text)
    : enter(field as HTMLInputElement, text.trim());
  if (refusal) return refusal;
  (field as HTMLElement).focus({ preventScroll: true });
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  return null;
}

function choose(menu: HTMLSelectElement, text: string): Refusal | null {
  const plain = (words: string) => words.normalize().replace(/\s+/g, " ").trim();
  const options = [...menu.options].filter((option) => !option.matches(":disabled"));
  const chosen =
    options.find(({ label }) => plain(label) === plain(text)) ??
    options.find(({ label }) => plain(label).toLowerCase() === plain(text).toLowerCase()) ??
    options.find(({ value }) => value === text);
  if (!chosen) {
    const labels = options.slice(0, LISTED_OPTIONS).map(({ label }) => JSON.stringify(label));
    return { cause: "it has no such option", takes: `one of ${labels.join(", ")}` };
  }
  menu.selectedIndex = chosen.index;
  return null;
}

function enter(field: HTMLInputElement, text: string): Refusal | null {
  if (field.readOnly) return { cause: "it is read-only", takes: "nothing" };
  // A field replaces a bad value in silence, so a copy tries it first.
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = text;
  const isRange = field.type === "range";
  const isKept = isRange
    ? text !== "" && Number(text) === trial.valueAsNumber
    : trial.value.toLowerCase() === text.toLowerCase();
  if (!isKept || trial.validity.rangeUnderflow || trial.validity.rangeOverflow) {
    const [min, max] = isRange ? [field.min || "0", field.max || "100"] : [field.min, field.max];
    const form = isRange
      ? `a number in steps of ${field.step || 1}`
      : `a value like ${FORMATS[field.type]}`;
    const takes = [form, min && `from ${min}`, max && `up to ${max}`].filter(Boolean).join(" ");
    return { cause: "it cannot hold that value", takes };
  }
  // Past the setter that React puts on the element, or React would see no change.
  Reflect.set(Object.getPrototypeOf(field), "value", text, field);
  return null;
}
