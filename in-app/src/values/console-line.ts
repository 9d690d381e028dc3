// The line that a console would show, with `%s` and its kin filled in and `%c` styles dropped.

import { show } from "./show";

const MOST_CHARACTERS = 4_000;

export function consoleLine(values: unknown[]): string {
  const share = Math.floor(MOST_CHARACTERS / Math.min(Math.max(values.length - 1, 1), 8));
  const text = (value: unknown) => (typeof value === "string" ? value : show(value, share));
  const [first, ...rest] = values;
  const fill = (specifier: string) => {
    if (specifier === "%%") return "%";
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    return specifier === "%c" ? "" : text(value);
  };
  const isTemplate = typeof first === "string" && rest.length > 0;
  const lead = isTemplate ? first.replace(/%[%sdifoOc]/g, fill) : values.slice(0, 1).map(text);
  return [lead, ...rest.map(text)].join(" ").slice(0, MOST_CHARACTERS);
}
