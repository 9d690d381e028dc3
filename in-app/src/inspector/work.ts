// What a native app has been doing lately, so that a server can tell when input has had its effect.

import { waits } from "./network/waits";
import type { Work } from "./protocol";
import { run } from "./run";

/** Longer than any server waits. */
const MEMORY_MS = 10_000;
/** An app that committed this often in the second before the input does so by itself. */
const RESTLESS_COMMITS = 4;
const RESTLESS_MS = 1_000;

const commits: number[] = [];
let requests: { began: number; ended?: number }[] = [];

export function noteCommit(): void {
  const now = run.age();
  commits.push(now);
  while (now - (commits[0] ?? now) > MEMORY_MS) commits.shift();
}

export function waitForRequests(): void {
  waits.begin = ({ isTooling }) => {
    const request: (typeof requests)[0] = { began: run.age() };
    requests = requests.filter(({ began }) => request.began - began <= MEMORY_MS);
    if (!isTooling) requests.push(request);
    return {
      end() {
        request.ended = run.age();
      },
    };
  };
}

/** The work that began in the last `within` milliseconds. */
export function recentWork(within: number): Work {
  const now = run.age();
  const since = now - within;
  const earlier = commits.filter((at) => at < since && at >= since - RESTLESS_MS);
  const lastCommit = earlier.length < RESTLESS_COMMITS ? (commits[commits.length - 1] ?? 0) : 0;
  const recent = requests.filter(({ began }) => began >= since);
  const last = recent.reduce((latest, { ended }) => Math.max(latest, ended ?? 0), lastCommit);
  return {
    requests: recent.filter(({ ended }) => ended === undefined).length,
    quietFor: Math.round(now - last),
  };
}
