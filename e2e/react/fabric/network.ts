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

/** The native half of Expo's `fetch`, which Expo puts in place of React Native's. */
export function expoFetchModule(metroHost: string) {
  const answers = new WeakMap<object, Response>();
  class NativeResponse {
    addListener() {}
    get status() {
      return answers.get(this)?.status;
    }
    async text() {
      return answers.get(this)?.text();
    }
  }
  class NativeRequest {
    constructor(private response: NativeResponse) {}
    async start(url: string) {
      const address = reachable(url, metroHost);
      if (!address) throw new Error("Connection refused");
      answers.set(this.response, await fetch(address));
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

  async function request(id: number, url: string): Promise<void> {
    const address = reachable(url, metroHost);
    const response = address && (await fetch(address).catch(() => undefined));
    if (response) {
      emit("didReceiveNetworkResponse", [id, response.status, {}, url]);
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
      /** iOS passes a query and a callback; Android passes the method, the URL and an id. */
      sendRequest(query: { url: string }, second: string | ((id: number) => void), id: number) {
        if (typeof second === "string") return void request(id, second);
        second(++lastRequest);
        void request(lastRequest, query.url);
      },
    },
  };
}
