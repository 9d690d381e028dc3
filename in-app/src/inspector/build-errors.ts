// Says why Metro refused a bundle. A page learns only that its script did not load, so it asks again.

import { unrecorded } from "./network/tooling";
import { notify } from "./notices";

const BUNDLE_PATH = /\.bundle($|\?|\/\/)/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: Metro colours its code frames
const COLOURS = /\u001b\[[\d;]*m/g;

export function watchBuildErrors(): void {
  const explain = ({ target }: Event) => {
    if (!(target instanceof HTMLScriptElement && BUNDLE_PATH.test(target.src))) return;
    unrecorded(() => fetch(target.src))
      .then((response) => (response.status === 500 ? response.json() : undefined))
      .then(report, () => {});
  };
  addEventListener("error", explain, true);
}

function report(refusal?: { message?: unknown }): void {
  if (typeof refusal?.message !== "string") return;
  const message = refusal.message.replace(COLOURS, "");
  notify({ type: "log", level: "error", message, fault: "build", stack: "" });
}
