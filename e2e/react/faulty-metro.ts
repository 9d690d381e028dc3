// A real Metro behind a go-between that can spoil its answers to `/symbolicate`.

import { json } from "node:stream/consumers";
import { listen } from "../support/http.ts";
import type { Metro } from "../support/metro.ts";

interface Frame {
  file: string;
}

export interface Faults {
  /** Every look-up is answered with this status. */
  status?: number;
  /** Frames in a file that ends with this come back as they were asked. */
  echo?: string;
  /** Frames in a file that ends with this are put in a library. */
  misplace?: string;
}

export async function faultyMetro(metro: Metro, faults: Faults) {
  const lookUps: Frame[][] = [];
  const front = await listen(async (request, response) => {
    const url = metro.url + request.url;
    if (request.url !== "/symbolicate") {
      const answer = await fetch(url);
      const headers = [...answer.headers].filter(([name]) => /^(content-type|x-)/.test(name));
      response.writeHead(answer.status, Object.fromEntries(headers));
      return response.end(Buffer.from(await answer.arrayBuffer()));
    }
    const asked = (await json(request)) as { stack: Frame[] };
    lookUps.push(asked.stack);
    if (faults.status) return response.writeHead(faults.status).end();
    const answer = await fetch(url, { method: "POST", body: JSON.stringify(asked) });
    const stack = ((await answer.json()) as typeof asked).stack.map((frame, index) => {
      if (faults.echo && frame.file.endsWith(faults.echo)) return asked.stack[index];
      const isMisplaced = faults.misplace && frame.file.endsWith(faults.misplace);
      return isMisplaced ? { ...frame, file: "/node_modules/kit/index.js" } : frame;
    });
    return response.end(JSON.stringify({ stack }));
  });
  return { ...front, lookUps };
}
