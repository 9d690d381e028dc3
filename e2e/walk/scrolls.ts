// Scrolling must go the way it was asked, end on the very row that was named, and press nothing.

import { isPlain } from "./controls.ts";
import { flow, type Move, type Planner, ranNothing } from "./move.ts";
import type { Page } from "./probe.ts";
import type { Random } from "./random.ts";
import { shownPart, TASKS, type Truth } from "./truth.ts";

/** Far enough to recycle every row and to load a page. */
const REACH_IN_ROWS = 40;
/** In points. Less may go unused, since a drag starts only after some travel. */
const ROOM = 30;
const DIRECTIONS = { x: ["left", "right"], y: ["up", "down"] } as const;

type Axis = keyof typeof DIRECTIONS;

const scroller = (page: Page, axis: Axis) => page.scrollers.find((s) => s.axis === axis);

const taskInView = ({ controls }: Truth) =>
  controls.find((control) => isPlain(control) && TASKS.includes(control.text))?.text;

export const scrollPage: Planner = ({ truth, random }) => {
  const within = random.chance(0.5) ? taskInView(truth) : undefined;
  const axis = within ? "x" : "y";
  const before = scroller(truth.page, axis);
  if (truth.layer || !before) return undefined;
  const forward = before.offset < ROOM || random.chance(0.6);
  const direction = DIRECTIONS[axis][forward ? 1 : 0];
  const hasRoom = (forward ? before.end - before.offset : before.offset) > ROOM;
  return {
    kind: "scroll",
    tool: "sim_scroll",
    input: { direction, within },
    plain: hasRoom,
    judge(outcome) {
      const offset = scroller(outcome.after.page, axis)?.offset ?? Number.NaN;
      const moved = (offset - before.offset) * (forward ? 1 : -1);
      const isRight = hasRoom && !outcome.refused ? moved > 0 : moved >= 0;
      if (!isRight) return `the list went from ${before.offset} to ${offset}, of ${before.end}`;
      if (moved > ROOM && /\bno change\b/.test(outcome.text)) return `the list moved by ${moved}`;
      return ranNothing(outcome);
    },
  };
};

function pickOutOfView(titles: string[], axis: Axis, { page, layer }: Truth, random: Random) {
  const inView = titles.filter((title) => shownPart(page, title) > 0);
  if (layer || !inView[0]) return undefined;
  const first = titles.indexOf(inView[0]);
  const inReach = titles.slice(Math.max(0, first - REACH_IN_ROWS), first + REACH_IN_ROWS);
  // "Task 2" is the trap while "Task 26" shows.
  const weigh = (title: string) => (inView.some((other) => other.startsWith(title)) ? 20 : 1);
  const title = random.pick(
    inReach.filter((other) => !inView.includes(other)),
    weigh,
  );
  if (!title) return undefined;
  return { title, direction: DIRECTIONS[axis][titles.indexOf(title) > first ? 1 : 0] };
}

function brought(title: string, least: number): Move["judge"] {
  return (outcome) => {
    const shown = shownPart(outcome.after.page, title);
    if (!outcome.refused && shown < least) return `${Math.round(shown * 100)}% of "${title}" shows`;
    return ranNothing(outcome);
  };
}

export const scrollToLabel: Planner = ({ truth, random }) => {
  const within = random.chance(0.6) ? taskInView(truth) : undefined;
  const target = pickOutOfView(within ? TASKS : truth.rows, within ? "x" : "y", truth, random);
  if (!target) return undefined;
  return {
    kind: "scroll to label",
    tool: "sim_scroll",
    input: { label: target.title, direction: target.direction, within },
    plain: true,
    judge: brought(target.title, 0.5),
  };
};

export const flowScrollUntilVisible: Planner = ({ truth, random }) => {
  const target = pickOutOfView(truth.rows, "y", truth, random);
  if (!target) return undefined;
  const { title: element, direction } = target;
  return {
    kind: "flow scrollUntilVisible",
    ...flow({
      scrollUntilVisible: { element, direction: direction.toUpperCase(), timeout: 60_000 },
    }),
    plain: true,
    // The step asks for all of it; the rest allows for rounding.
    judge: brought(element, 0.95),
  };
};
