// After a fill, the app must hold the text in that field, and every other field as it was.

import { isPlain } from "./controls.ts";
import { flow, type Move, type Planner, ranNothing, type Situation } from "./move.ts";
import type { Random } from "./random.ts";
import { CODE_LABEL, type Field, type Truth } from "./truth.ts";

const WORDS = ["Kim", "Grüße", "你好", "O'Sample", "--help", "100%s", "a@example.com"];
/** Mostly empty, since the whole list is the one that pages. */
const SEARCHES = ["", "", "", "1", "6", "7"];

function textFor({ label, held }: Field, random: Random): string {
  const digits = String(1000 + Math.floor(random.next() * 9000));
  if (label === "Search orders") return random.pick(SEARCHES.filter((text) => text !== held)) ?? "";
  return label === CODE_LABEL ? digits : `${random.pick(WORDS)} ${digits}`;
}

function filled(field: Field, text: string, before: Truth): Move["judge"] {
  return (outcome) => {
    for (const { label, held } of before.fields) {
      const now = outcome.after.fields.find((other) => other.label === label)?.held;
      const isTarget = label === field.label;
      // A failure that says so may leave its own field half done.
      if (isTarget && outcome.refused) continue;
      const wanted = isTarget ? text : held;
      if (now !== wanted) return `"${label}" should hold "${wanted}", and the app holds "${now}"`;
    }
    return ranNothing(outcome);
  };
}

function pickField({ truth, random }: Situation): Field | undefined {
  const field = random.pick(truth.fields.filter(isPlain));
  // Each search sends the list back to its top.
  const isWhole = field?.label === "Search orders" && field.held === "";
  return isWhole && random.chance(0.8) ? undefined : field;
}

export const fill: Planner = (situation) => {
  const field = pickField(situation);
  if (!field) return undefined;
  const text = textFor(field, situation.random);
  const judge = filled(field, text, situation.truth);
  return {
    kind: "fill",
    tool: "sim_fill",
    input: { label: field.label, text },
    plain: true,
    judge,
  };
};

export const flowInputText: Planner = (situation) => {
  const field = pickField(situation);
  if (!field || field.label === CODE_LABEL) return undefined;
  const text = textFor(field, situation.random);
  // As in Maestro, a tap on a label above the field would not focus it.
  const tapOn = field.value || field.placeholder || field.label;
  return {
    kind: "flow inputText",
    ...flow({ tapOn }, { eraseText: "all" }, ...(text ? [{ inputText: text }] : [])),
    plain: true,
    judge: filled(field, text, situation.truth),
  };
};
