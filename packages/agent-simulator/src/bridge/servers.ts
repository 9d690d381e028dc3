// Where the servers are, as seen from the device.

import { DISCOVERY_PATH, type Discovery } from "../discovery";

/** The default port, and the first few that a server moves to when it is busy. */
const USUAL_PORTS = [3200, 3201, 3202];
const ANDROID_EMULATOR_HOST = "10.0.2.2";

export interface Bundle {
  /** The origin of the Metro that served it. */
  metro?: string;
  platform?: string;
}

/** Call it while the bundle is loading, when the bundle's URL is on the stack. */
export function findBundle(): Bundle {
  const url = /(https?:\/\/[^/\s]+)\/\S*[?&]platform=(\w+)/.exec(String(new Error().stack));
  return { metro: url?.[1], platform: url?.[2] };
}

export function findServers(bundle: Bundle, found: (urls: string[]) => void): void {
  // Other Android devices reach `localhost` through the `adb reverse` that the server sets up.
  const host = bundle.metro?.includes(`//${ANDROID_EMULATOR_HOST}:`)
    ? ANDROID_EMULATOR_HOST
    : "127.0.0.1";
  const use = (ports: number[]) => found(ports.map((port) => `ws://${host}:${port}/bridge`));

  const chosen = Number(Reflect.get(globalThis, "AGENT_SIMULATOR_PORT"));
  if (chosen) use([chosen]);
  else if (bundle.metro) askMetro(bundle.metro, use);
  else use(USUAL_PORTS);
}

function askMetro(metro: string, use: (ports: number[]) => void): void {
  const request = new XMLHttpRequest();
  request.open("GET", metro + DISCOVERY_PATH);
  // Without the plugin, Metro answers with an error or with the web app's page.
  request.onload = () =>
    use(
      request.responseText.startsWith('{"ports":')
        ? (JSON.parse(request.responseText) as Discovery).ports
        : USUAL_PORTS,
    );
  request.send();
}
