// A seeded walk through the real app, with every answer checked against what the app really did.
// `make walk` runs the long form. AGENT_SIM_WALK_SEEDS and AGENT_SIM_WALK_CALLS choose another.

import { realAppFolder } from "./support/real-app.ts";
import { expect, test } from "./support/test.ts";
import { Oracle } from "./walk/oracle.ts";
import { Tally } from "./walk/tally.ts";
import { walk } from "./walk/walk.ts";

const SEEDS = (process.env.AGENT_SIM_WALK_SEEDS || "1").split(",").map(Number);
const CALLS = Number(process.env.AGENT_SIM_WALK_CALLS || 50);

for (const seed of SEEDS) {
  test(`${CALLS} calls on seed ${seed} get no wrong answer`, async ({
    realApp,
    serve,
    connect,
  }) => {
    test.setTimeout(300_000 + CALLS * 10_000);
    const oracle = await Oracle.prepare(realApp.url);
    const server = await serve({ device: realApp.device, project: realAppFolder, env: oracle.env });
    const agent = await connect({ server });
    const tally = new Tally(seed);
    try {
      await walk({ agent, oracle, tally, appUrl: realApp.url, seed, calls: CALLS });
    } finally {
      oracle.close();
      console.log([...tally.wrong, ...tally.needlessRefusals, tally.table()].join("\n\n"));
    }
    expect.soft(tally.wrong.length, "wrong answers").toBe(0);
    expect(tally.refusalRate, "refused where the target was plainly there").toBeLessThan(0.02);
  });
}
