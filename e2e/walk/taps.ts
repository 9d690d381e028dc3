// Taps by label, ref and point, and as flow steps: some must land, and some must be refused.

import { type Control, isPlain } from "./controls.ts";
import type { KeptRef } from "./kept-refs.ts";
import { flow, type Move, type Planner, refusedAs, tapped } from "./move.ts";
import { pickControl } from "./weights.ts";

const hasLabel = ({ label }: Control) => label !== undefined;

function tap(kind: string, input: object, control: Control, plain: boolean): Move {
  return { kind, tool: "sim_tap", input, plain, judge: tapped(control) };
}

function refusedTap(kind: string, input: object, code: RegExp, reason: string): Move {
  return { kind, tool: "sim_tap", input, plain: false, judge: refusedAs(code, reason) };
}

export const tapByLabel: Planner = ({ truth, random }) => {
  const control = pickControl(random, truth.controls.filter(isPlain).filter(hasLabel));
  if (!control) return undefined;
  const { label = "", ariaLabel, near } = control;
  const spelling = random.pick([label, label, label.toLowerCase(), ariaLabel || label]);
  return tap(near ? "tap near" : "tap by label", { label: spelling, near }, control, true);
};

/** Scrolled away, or under a bar, a button or a layer. It may be refused, but must not miss. */
export const tapOutOfReach: Planner = ({ truth, random }) => {
  const hidden = truth.controls.filter(
    (control) =>
      hasLabel(control) &&
      !isPlain(control) &&
      // A closed drawer's links cannot be scrolled to, and a refusal takes seconds.
      control.handler.name !== "follow link",
  );
  const control = random.pick(hidden);
  if (!control || (truth.layer && random.chance(0.5))) return undefined;
  return tap("tap out of reach", { label: control.label, near: control.near }, control, false);
};

export const tapAmbiguous: Planner = ({ truth, random }) => {
  const inRows = truth.controls.filter((c) => isPlain(c) && hasLabel(c) && c.near);
  const label = random.pick(inRows)?.label;
  const count = inRows.filter((control) => control.label === label).length;
  if (count < 2) return undefined;
  return refusedTap("tap ambiguous", { label }, /ambiguous/, `${count} rows have "${label}"`);
};

/** Names what is absent, while something on the screen holds the name as part of a word. */
export const tapNearMiss: Planner = ({ truth: { controls, rows, page }, random }) => {
  const misses = controls.filter(isPlain).flatMap(({ label, near = "" }) => {
    if (label === "Unfollow") return [{ label: "Follow", near }];
    const shorter = near.slice(0, -1);
    // Only in a searched list, which is short enough to be scrolled through.
    const isAbsent = page.state.orderList.search && /\d$/.test(shorter) && !rows.includes(shorter);
    return label === "Details" && isAbsent ? [{ label, near: shorter }] : [];
  });
  const input = random.pick(misses);
  if (!input) return undefined;
  const reason = `no row has both "${input.label}" and "${input.near}"`;
  return refusedTap("tap near miss", input, /not_found|timeout/, reason);
};

function tapRef(kind: string, kept: KeptRef | undefined, plain: boolean): Move | undefined {
  return kept && tap(kind, { ref: kept.ref }, kept, plain);
}

export const tapByRef: Planner = ({ truth, random, refs }) =>
  tapRef("tap by ref", pickControl(random, refs.plain(truth)), true);

export const tapByRecycledRef: Planner = ({ truth, random, refs }) =>
  tapRef("tap by recycled ref", random.pick(refs.recycled(truth)), false);

export const tapByOldRef: Planner = ({ truth, random, refs }) =>
  tapRef("tap by old ref", random.pick(refs.doubtful(truth)), false);

/** Needs no names, so it also leads out of a screen whose controls the product cannot name. */
export const tapByPoint: Planner = ({ truth: { controls, page }, random }) => {
  const control = pickControl(random, controls.filter(isPlain));
  if (!control) return undefined;
  const point = { x: control.x / page.width, y: control.y / page.height };
  return tap("tap by point", point, control, true);
};

export const flowTapOn: Planner = ({ truth: { controls }, random }) => {
  const control = pickControl(
    random,
    controls.filter((c) => isPlain(c) && c.text),
  );
  if (!control) return undefined;
  const { text, near } = control;
  const above = controls.filter((other) => other.text === text && other.y < control.y);
  // Whether a sliver of a row counts is the product's choice, and would shift the index.
  if (above.some(({ shown }) => shown > 0 && shown < 1)) return undefined;
  const tapOn = near ? { text, index: above.filter(({ shown }) => shown > 0).length } : text;
  return { kind: "flow tapOn", ...flow({ tapOn }), plain: true, judge: tapped(control) };
};
