// Ends an `XMLHttpRequest` that was never sent, as the network would have.

import type { Outcome } from "../../generated/protocol";
import { inBrowser } from "../run";

type Answer = Extract<Outcome, { type: "respond" }>;
type Ending = "error" | "timeout" | "abort";

interface Stub {
  respond(answer: Answer): void;
  fail(ending: Ending): void;
}

/** The methods through which React Native's native half reports. */
interface NativeXhr extends XMLHttpRequest {
  _sent: boolean;
  _response: unknown;
  _cachedResponse: unknown;
  __didCreateRequest(id: number): void;
  __didReceiveResponse(id: number, status: number, headers: object, url: string): void;
  __didReceiveData(id: number, data: string): void;
  __didCompleteResponse(id: number, error: string, timedOut: boolean): void;
}

/** The native half counts from 1. */
const UNSENT_ID = -1;

const stubbedKeys = new WeakMap<XMLHttpRequest, string[]>();

export function stubbing(xhr: XMLHttpRequest, url: string): Stub {
  return inBrowser ? browserStub(xhr, url) : nativeStub(xhr as NativeXhr, url);
}

export function forgetStubbedState(xhr: XMLHttpRequest): void {
  for (const key of stubbedKeys.get(xhr) ?? []) Reflect.deleteProperty(xhr, key);
  stubbedKeys.delete(xhr);
}

function responseOf({ responseType }: XMLHttpRequest, body: string): unknown {
  if (responseType === "arraybuffer") return new TextEncoder().encode(body).buffer;
  if (responseType === "blob") return new Blob([body]);
  if (responseType === "document") return null;
  try {
    return responseType === "json" ? JSON.parse(body) : body;
  } catch {
    return null;
  }
}

function browserStub(xhr: XMLHttpRequest, url: string): Stub {
  const advance = (state: Record<string, unknown>) => {
    for (const [key, value] of Object.entries(state)) {
      Object.defineProperty(xhr, key, { value, configurable: true });
    }
    stubbedKeys.set(xhr, [...(stubbedKeys.get(xhr) ?? []), ...Object.keys(state)]);
    xhr.dispatchEvent(new Event("readystatechange"));
  };
  const end = (ending: string) => {
    advance({ readyState: XMLHttpRequest.DONE });
    for (const type of [ending, "loadend"]) xhr.dispatchEvent(new ProgressEvent(type));
  };
  return {
    respond({ status, headers, body }) {
      const all = new Headers(headers);
      advance({
        readyState: XMLHttpRequest.HEADERS_RECEIVED,
        status,
        responseURL: url,
        getResponseHeader: (name: string) => all.get(name),
        getAllResponseHeaders: () => Array.from(all, (pair) => `${pair.join(": ")}\r\n`).join(""),
      });
      const response = responseOf(xhr, body);
      advance({ readyState: XMLHttpRequest.LOADING, responseText: body, response });
      end("load");
    },
    fail: end,
  };
}

function nativeStub(xhr: NativeXhr, url: string): Stub {
  return {
    respond({ status, headers, body }) {
      xhr.__didCreateRequest(UNSENT_ID);
      xhr.__didReceiveResponse(UNSENT_ID, status, Object.fromEntries(headers), url);
      xhr.__didReceiveData(UNSENT_ID, body);
      xhr._cachedResponse = responseOf(xhr, body);
      xhr.__didCompleteResponse(UNSENT_ID, "", false);
    },
    fail(ending) {
      // Its own `abort`, which follows, fires the events of a request that it believes was sent.
      xhr._sent = true;
      if (ending === "abort") return;
      xhr.__didCreateRequest(UNSENT_ID);
      xhr.__didCompleteResponse(UNSENT_ID, "Network request failed", ending === "timeout");
    },
  };
}
