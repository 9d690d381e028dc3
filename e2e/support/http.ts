// An HTTP server on a free loopback port, which does not keep the test process alive.

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

export async function listen(answer?: RequestListener) {
  const server = createServer(answer).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const stop = () => server.close().closeAllConnections();
  return { server, port, url: `http://127.0.0.1:${port}`, stop };
}
