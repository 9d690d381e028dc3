// One request, as the notices that a server gets of it, in order.

import type {
  Body,
  FailureCause,
  Notice,
  Outcome,
  RequestFailure,
  RequestKind,
} from "../../generated/protocol";
import { callStack } from "../call-stack";
import { notify } from "../notices";
import { inBrowser, run } from "../run";
import { after, hold, isHolding } from "./interception";
import { isTooling } from "./tooling";
import { type Wait, waits } from "./waits";

export type HeaderList = [string, string][];

export interface Exchange {
  url: string;
  /** What the platform said of its failure, which `fetch` and `XMLHttpRequest` both hide. */
  nativeError?: string;
  /** Calls `proceed` at once, unless a server must first say what becomes of the request. */
  send(
    headers: HeaderList,
    body: Body | null | Promise<Body>,
    proceed: Proceed,
    mayHold?: boolean,
  ): void;
  answered(status: number, headers: HeaderList): void;
  message(outgoing: boolean, body: Body): void;
  end(body: Body | null): void;
  fail(failure: RequestFailure, wait?: Wait): void;
}

export type Proceed = (outcome: Outcome) => void;

let count = 0;

export function failure(cause: FailureCause, detail = ""): RequestFailure {
  return { cause, detail };
}

/** Nothing, for traffic that is not the app's own. */
export function openExchange(
  kind: RequestKind,
  method: string,
  given: string,
): Exchange | undefined {
  const [url, stack] = [absolute(given), callStack()];
  if (isTooling(url, stack)) return undefined;
  const [key, began] = [`${run.id}-${++count}`, run.age()];
  let [stubbed, hasEnded] = [false, false];
  /** Holds later notices while the request's own body is still being read. */
  let queued: Notice[] | undefined;
  const tell = (notice: Notice) => (queued ? void queued.push(notice) : notify(notice));
  const ending = (body: Body | null, failure: RequestFailure | null): Notice[] => {
    if (hasEnded) return [];
    hasEnded = true;
    return [
      { type: "ended", key, body, failure, stubbed, durationMs: Math.round(run.age() - began) },
    ];
  };

  const exchange: Exchange = {
    url,
    send(headers, body, proceed, mayHold = true) {
      const held = mayHold && isHolding();
      const announce = (body: Body | null) => {
        notify({ type: "sent", key, kind, method, url, headers, body, stack, held });
        queued?.forEach(notify);
        queued = undefined;
      };
      if (held) {
        hold(key, ({ outcome }) => {
          if (hasEnded) return;
          stubbed = outcome.type !== "pass";
          proceed(outcome);
        });
      }
      if (body && "then" in body) {
        queued = [];
        body.then(announce);
      } else announce(body);
      if (!held) proceed({ type: "pass" });
    },
    answered: (status, headers) => tell({ type: "answered", key, status, headers }),
    message: (outgoing, body) => tell({ type: "message", key, outgoing, body }),
    end: (body) => ending(body, null).forEach(tell),
    fail({ cause, detail }, wait) {
      const notices = ending(null, { cause, detail: exchange.nativeError ?? detail });
      const telling = wait && waits.begin({ after: wait });
      // Chrome tells its debugger the cause only after it has told the page.
      after(0, () => {
        notices.forEach(tell);
        telling?.end();
      });
    },
  };
  return exchange;
}

function absolute(url: string): string {
  try {
    return inBrowser ? new URL(url, document.baseURI).href : url;
  } catch {
    return url;
  }
}
