// React Native's native networking. It reaches loopback only, and never a port that belongs to
// someone else by convention, such as the default ports of React DevTools and of the product.

import { WebSocket } from "ws";

type Emit = (event: string, payload: unknown) => void;

const FIRST_EPHEMERAL_PORT = 10_000;

/** The address for a URL, if it names a server that a test may have started. */
function reachable(url: string, metroHost: string): URL | undefined {
  const address = new URL(url);
  const isLocal = ["127.0.0.1", "localhost", metroHost].includes(address.hostname);
  address.hostname = "127.0.0.1";
  return isLocal && Number(address.port) >= FIRST_EPHEMERAL_PORT ? address : undefined;
}

type Pairs = [string, string][];

interface Outgoing {
  method: string;
  headers: Pairs | Record<string, string>;
  body?: string | Uint8Array | null;
  signal?: AbortSignal;
}

async function send(url: string, metroHost: string, outgoing: Outgoing): Promise<Response> {
  const address = reachable(url, metroHost);
  if (!address) throw new Error("Connection refused");
  const { method, headers, body, signal } = outgoing;
  // A redirect could lead anywhere.
  const init = { method, headers, body: body as BodyInit, signal, redirect: "manual" } as const;
  return fetch(address, init).catch((error) => {
    // As iOS words it.
    throw error.cause?.code === "ECONNREFUSED"
      ? new Error("Could not connect to the server.")
      : error;
  });
}

/** The native half of Expo's `fetch`, which Expo puts in place of React Native's. */
export function expoFetchModule(metroHost: string) {
  const answers = new WeakMap<object, { url: string; response: Response }>();
  const answerTo = (native: object) => answers.get(native)?.response;
  class NativeResponse {
    addListener() {}
    cancelStreaming() {}
    get _rawHeaders() {
      return [...(answerTo(this)?.headers ?? [])];
    }
    get status() {
      return answerTo(this)?.status;
    }
    get statusText() {
      return answerTo(this)?.statusText;
    }
    get url() {
      return answers.get(this)?.url;
    }
    get redirected() {
      return false;
    }
    async text() {
      return answerTo(this)?.text();
    }
    async arrayBuffer() {
      return answerTo(this)?.arrayBuffer();
    }
    /** The whole body at once, as when it arrives before it is asked for. */
    async startStreaming() {
      return new Uint8Array((await answerTo(this)?.arrayBuffer()) ?? new ArrayBuffer(0));
    }
  }
  class NativeRequest {
    private cancelling = new AbortController();
    constructor(private response: NativeResponse) {}
    async start(url: string, init: Outgoing, body: Uint8Array | null) {
      const response = await send(url, metroHost, {
        ...init,
        body,
        signal: this.cancelling.signal,
      });
      answers.set(this.response, { url, response });
    }
    cancel() {
      this.cancelling.abort();
    }
  }
  return { NativeRequest, NativeResponse };
}

export function networkModules(metroHost: string, emit: Emit, closing: AbortSignal) {
  const sockets = new Map<number, WebSocket>();
  let lastRequest = 0;
  closing.addEventListener("abort", () => {
    for (const socket of sockets.values()) socket.terminate();
  });

  type Query = Outgoing & { url: string; data?: { string?: string } };

  async function request(id: number, { url, method, headers, data }: Query): Promise<void> {
    const sending = send(url, metroHost, { method, headers, body: data?.string });
    const response = await sending.catch(() => undefined);
    if (response) {
      const received = Object.fromEntries(response.headers);
      emit("didReceiveNetworkResponse", [id, response.status, received, url]);
      emit("didReceiveNetworkData", [id, await response.text()]);
    }
    emit("didCompleteNetworkResponse", [id, response ? null : "Connection refused", false]);
  }

  return {
    WebSocketModule: {
      connect(url: string, _protocols: unknown, _options: unknown, id: number) {
        const fail = () => emit("websocketFailed", { id, message: "Connection refused" });
        const address = reachable(url, metroHost);
        if (!address) return void setImmediate(fail);
        // Both platforms send the server's own origin.
        const socket = new WebSocket(address, { origin: `http://${address.host}` });
        sockets.set(id, socket);
        socket.on("open", () => emit("websocketOpen", { id, protocol: "" }));
        socket.on("message", (data) =>
          emit("websocketMessage", { id, type: "text", data: `${data}` }),
        );
        socket.on("close", (code) => emit("websocketClosed", { id, code, reason: "" }));
        socket.on("error", fail);
      },
      send: (text: string, id: number) => sockets.get(id)?.send(text),
      close: (_code: number, _reason: string, id: number) => sockets.get(id)?.close(),
    },
    Networking: {
      /** iOS passes a query and a callback; Android passes the query's parts, and an id. */
      sendRequest(...values: unknown[]) {
        if (typeof values[0] === "string") {
          const [method, url, id, headers, data] = values;
          return void request(id as number, { method, url, headers, data } as Query);
        }
        const [query, onId] = values as [Query, (id: number) => void];
        onId(++lastRequest);
        void request(lastRequest, query);
      },
    },
  };
}
