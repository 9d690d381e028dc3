// Follows the app's requests and sockets, and lets a server answer them in the network's place.
// While no server does, the app sees the same outcomes as without this.

import { watchExpoFetch, watchFetch } from "./fetch";
import { keepTimers } from "./interception";
import { watchSockets } from "./sockets";
import { watchXmlHttpRequest } from "./xhr";

export function watchNetwork(): void {
  keepTimers();
  watchFetch();
  watchExpoFetch();
  watchXmlHttpRequest();
  watchSockets();
}
