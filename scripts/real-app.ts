// Runs the app in `e2e/real-app` and its API until interrupted: `npx tsx scripts/real-app.ts [PORT]`.

import { ACCOUNT, realAppFolder, startRealApp } from "../e2e/support/real-app.ts";

const port = process.argv[2];
console.error("Starting Metro. The first bundle can take minutes.");
const app = await startRealApp(port ? Number(port) : undefined);
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, app.stop);

console.log(`App      ${app.url}
API      ${app.apiUrl}
Sign in  ${ACCOUNT.email} / ${ACCOUNT.password}
Drive    agent-simulator serve --device ${app.device} --project ${realAppFolder}
Test     AGENT_SIM_REAL_APP_URL=${app.url} npx playwright test walk`);
