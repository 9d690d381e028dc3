// A flow's verdict on what is visible must be true, whether it passes or fails.

import { flow, type Move, type Planner, ranNothing } from "./move.ts";
import { shownPart, type Truth } from "./truth.ts";

/** An assertion that must fail would wait 17 s, so it is written as a short wait. */
const SHORT_WAIT_MS = 300;

function assertion(text: string, shows: boolean, claimsVisible: boolean): Move {
  const holds = shows === claimsVisible;
  const command = claimsVisible ? "assertVisible" : "assertNotVisible";
  const wait = { [claimsVisible ? "visible" : "notVisible"]: text, timeout: SHORT_WAIT_MS };
  return {
    kind: `flow ${command}`,
    ...flow(holds ? { [command]: text } : { extendedWaitUntil: wait }),
    plain: false,
    judge(outcome) {
      if (outcome.refused === holds) return `"${text}" is ${shows ? "" : "not "}on the screen`;
      return ranNothing(outcome);
    },
  };
}

/** Under a layer, only its own text: flows may or may not count what lies behind. */
function textsInView({ page, layer, controls }: Truth): string[] {
  if (layer) return controls.filter((c) => c.touchable === 1 && c.text).map(({ text }) => text);
  return page.texts.filter(({ shown }) => shown === 1).map(({ text }) => text);
}

/** Mounted, but scrolled away, on an inactive screen or in the closed drawer. */
function textsOutOfView({ page }: Truth): string[] {
  // A control that shows by its edge answers to its text, and flows ignore case.
  const inView = page.controls
    .filter(({ shown }) => shown > 0)
    .flatMap(({ text, ariaLabel, value, placeholder }) => [text, ariaLabel, value, placeholder])
    .map((text) => text.toLowerCase());
  const texts = new Set(page.texts.map(({ text }) => text));
  return [...texts].filter(
    (text) => !shownPart(page, text) && !inView.includes(text.toLowerCase()),
  );
}

export const flowAssertion: Planner = ({ truth, random }) => {
  const shows = truth.layer !== undefined || random.chance(0.6);
  const texts = new Set(shows ? textsInView(truth) : textsOutOfView(truth));
  // Text inside a button or a tab is the easiest to overlook.
  const weigh = (text: string) => (truth.controls.some((c) => c.text === text) ? 3 : 1);
  const text = random.pick([...texts].sort(), weigh);
  return text ? assertion(text, shows, random.chance(0.5)) : undefined;
};
