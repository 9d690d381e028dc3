// Follows a native app's requests, and reports those that fail. The app sees the same outcomes.
//
// Both `fetch` and `XMLHttpRequest` are watched: React Native builds one on the other, and Expo
// does not.

import { notify } from "./notices";
import { beginRequest } from "./work";

/** LogBox's requests and the bridge's own. */
const TOOLING = /^https?:\/\/[^/]+\/(symbolicate|agent-simulator\/servers)$/;
const BODY_READERS = ["arrayBuffer", "blob", "json", "text"] as const;
const MAX_URL = 2_000;

let watching = false;
let insideFetch = false;

/** Call it once the app has rendered, when React Native and Expo have defined both. */
export function watchRequests(): void {
  if (watching) return;
  watching = true;
  watchFetch();
  watchXmlHttpRequest();
}

/** Gives the function that ends it, with the reason if it failed. */
function follow(method: string, url: string): (failure?: string) => void {
  const end = beginRequest();
  const origin = new Error();
  return (failure) => {
    end();
    if (!failure) return;
    const message = `${method.toUpperCase()} ${url.slice(0, MAX_URL)} failed: ${failure}`;
    notify({ type: "request", message, stack: String(origin.stack) });
  };
}

function refusal(status: number): string | undefined {
  return status >= 400 ? `HTTP ${status}` : undefined;
}

function watchFetch(): void {
  const original = globalThis.fetch;
  globalThis.fetch = (input, init) => {
    const request = input as Partial<Request> | undefined;
    const url = String(request?.url ?? input);
    let answer: Promise<Response>;
    insideFetch = true;
    try {
      answer = original(input, init);
    } finally {
      insideFetch = false;
    }
    if (TOOLING.test(url)) return answer;
    const end = follow(String(init?.method ?? request?.method ?? "GET"), url);
    return answer.then(
      (response) => {
        end(refusal(response.status));
        followBody(response);
        return response;
      },
      (error) => {
        const wasAborted = (init?.signal ?? request?.signal)?.aborted;
        end(wasAborted ? undefined : String(error?.message ?? error));
        throw error;
      },
    );
  };
}

/** A fetch resolves with the headers; the body may take much longer. */
function followBody(response: Response): void {
  BODY_READERS.forEach((name) => {
    const read: (() => Promise<unknown>) | undefined = response[name];
    if (!read) return;
    const value = () => read.call(response).finally(beginRequest());
    Reflect.defineProperty(response, name, { value, configurable: true, writable: true });
  });
}

function watchXmlHttpRequest(): void {
  const { prototype } = XMLHttpRequest;
  const { open, send } = prototype;
  const opened = new WeakMap<XMLHttpRequest, [method: string, url: string]>();
  prototype.open = function (this: XMLHttpRequest, ...values: unknown[]) {
    opened.set(this, [String(values[0]), String(values[1])]);
    Reflect.apply(open, this, values);
  };
  prototype.send = function (body) {
    send.call(this, body);
    const request = opened.get(this);
    if (insideFetch || !request || TOOLING.test(request[1])) return;
    const end = follow(...request);
    const outcomes: Record<string, () => string | undefined> = {
      load: () => refusal(this.status),
      error: () => "Network request failed",
      timeout: () => "timed out",
      abort: () => undefined,
    };
    const finish = ({ type }: Event) => {
      for (const name of Object.keys(outcomes)) this.removeEventListener(name, finish);
      end(outcomes[type]?.());
    };
    for (const name of Object.keys(outcomes)) this.addEventListener(name, finish);
  };
}
