// What Ignite's app would fetch from the internet: a podcast's episodes, and a picture.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listen } from "../support/http.ts";

const TOPICS = ["Lists", "Gestures", "Testing", "Navigation", "Fonts", "Storage"];
const EPISODES = 24;

export function startFeed(app: string): ReturnType<typeof listen> {
  const picture = readFileSync(join(app, "assets/images/logo.png"));
  return listen((request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    if (request.url?.endsWith(".png")) return void response.end(picture);
    const items = Array.from({ length: EPISODES }, (_, index) => ({
      guid: `episode-${index}`,
      title: `RNR ${300 - index} - ${TOPICS[index % TOPICS.length]}`,
      pubDate: `2025-01-${String(28 - index).padStart(2, "0")} 09:00:00`,
      enclosure: { link: `http://${request.headers.host}/episode`, duration: 1_830 + 61 * index },
    }));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ status: "ok", items }));
  });
}
