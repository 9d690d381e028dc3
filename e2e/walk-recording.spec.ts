// Seeded walks through the real app are recorded, and each replays to the state that it left.
// `make walk` runs 50. AGENT_SIM_WALK_RECORDINGS chooses the seeds: `7`, `7-9` or `7,12-14`.

import { openViewer } from "./studio/socket.ts";
import { realAppFolder } from "./support/real-app.ts";
import { expect, test } from "./support/test.ts";
import { Oracle } from "./walk/oracle.ts";
import { recordAndReplay, startOver } from "./walk/recorded.ts";

const SEEDS = (process.env.AGENT_SIM_WALK_RECORDINGS || "1-2").split(",").flatMap((range) => {
  const [first = 1, last = first] = range.split("-").map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
});

/** Starting a server and its browser is slow. */
const WALKS_A_SERVER = 5;

test.describe.configure({ mode: "parallel" });

for (let start = 0; start < SEEDS.length; start += WALKS_A_SERVER) {
  const seeds = SEEDS.slice(start, start + WALKS_A_SERVER);
  test(`walks recorded on seeds ${seeds} replay to the same state`, async ({
    realApp,
    serve,
    connect,
  }) => {
    test.setTimeout(300_000 * seeds.length);
    const oracle = await Oracle.prepare(realApp.url);
    const server = await serve({ device: realApp.device, project: realAppFolder, env: oracle.env });
    const [agent, viewer] = [await connect({ server }), await openViewer(server.socketUrl)];
    viewer.send({ type: "watch", frames: "off", elements: false, components: false, logs: false });
    try {
      for (const seed of seeds) {
        const [failures, started] = [test.info().errors.length, Date.now()];
        if (seed !== seeds[0]) await startOver(agent, realApp.url);
        const walk = await recordAndReplay({ agent, viewer, oracle, seed });
        expect.soft(walk.draft, `seed ${seed}`).not.toContain("Not recorded");
        expect.soft(walk.verdict.text, `seed ${seed}`).toMatch(/passed: \d+ steps/);
        if (!walk.verdict.isError)
          expect.soft(walk.replayed, `seed ${seed}`).toEqual(walk.recorded);
        const errors = test.info().errors.slice(failures);
        const evidence = [...walk.moves, walk.draft, ...errors.map(({ message }) => message)];
        const seconds = Math.round((Date.now() - started) / 1000);
        console.log(`seed ${seed}: ${errors.length > 0 ? "differs" : "same"}, in ${seconds} s`);
        if (errors.length > 0) console.log(evidence.join("\n"));
      }
    } finally {
      viewer.socket.close();
      oracle.close();
    }
  });
}
