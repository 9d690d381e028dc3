// A visit to every screen of each app, which gathers the controls that it shows.

import { join } from "node:path";
import type { Source } from "../react/lines.ts";
import type { Server } from "../support/product.ts";
import { realAppFolder } from "../support/real-app.ts";
import { igniteFolder } from "./ignite.ts";
import type { Control, Sources } from "./judge.ts";

const CONTROL_TYPE =
  /^(Button|CheckBox|GenericElement|Link|MenuItem|RadioButton|Slider|Text[AF].*|Se.*Field)$/;

const SHOWROOM_PAGES = 30;

interface Element {
  type: string;
  AXLabel: string | null;
  placeholder?: string;
  react?: { source: Source | null; usedAt?: Source };
  children: Element[];
}

export interface Tour {
  sources: Sources;
  controls: Control[];
}

function visitor(server: Server) {
  const controls: Control[] = [];
  const gather = ({ type, AXLabel, placeholder, react, children }: Element): void => {
    const label = (AXLabel ?? "").replace(/\p{Private_Use}/gu, "").trim();
    const words = [...new Set([label, ...label.split(/,\s*/), placeholder ?? ""])].filter(Boolean);
    const line = react?.usedAt ?? react?.source ?? null;
    if (CONTROL_TYPE.test(type)) controls.push({ type, words, line });
    children.forEach(gather);
  };
  /** Gathers once `landmark` shows, and Metro has given the lines. */
  const see = async (landmark: string) => {
    await server.act("wait", { label: landmark, timeoutMs: 120_000 });
    await server.act("inspect", { x: 0.5, y: 0.5 });
    (await server.act<Element[]>("tree")).data.forEach(gather);
  };
  const open = async (label: string, landmark: string) => {
    await server.act("tap", { label });
    await see(landmark);
  };
  return { controls, see, open };
}

export async function tourIgnite(server: Server): Promise<Tour> {
  const { controls, see, open } = visitor(server);
  await see("Tap to log in!");
  await open("Tap to log in!", "Let's go!");
  await open("Let's go!", "Components to jump start your project!");
  // The showroom mounts its sections as they come near.
  for (let page = 1; page <= SHOWROOM_PAGES; page++) {
    await server.act("scroll");
    if (page % 10 === 0) await see("Community");
  }
  await open("Community", "Connect with the community");
  await open("Podcast", "Only Show Favorites");
  await open("Debug", "Report Bugs");
  const translations = await igniteTranslations();
  return {
    sources: { app: igniteFolder, code: "app", kit: "app/components", translations },
    controls,
  };
}

async function igniteTranslations(): Promise<Map<string, string[]>> {
  const keys = new Map<string, string[]>();
  const add = (value: unknown, [space, ...path]: string[]): void => {
    if (typeof value === "string") {
      keys.set(value, [...(keys.get(value) ?? []), `${space}:${path.join(".")}`]);
    } else {
      const prefix = space === undefined ? [] : [space, ...path];
      for (const [key, inner] of Object.entries(value as object)) add(inner, [...prefix, key]);
    }
  };
  const english = (await import(join(igniteFolder, "app/i18n/en.ts"))).default;
  add(english.default ?? english, []);
  return keys;
}

export async function tourRealApp(server: Server, url: string): Promise<Tour> {
  const { controls, see, open } = visitor(server);
  const visit = async (path: string, landmark: string) => {
    await server.act("app", { action: "open", url: url + path });
    await see(landmark);
  };
  await see("Continue as guest");
  await open("Continue as guest", "Order 1");
  await visit("/people", "Customers");
  await visit("/inbox", "Task 1");
  await open("More", "Mark all read");
  await visit("/settings", "Preferences");
  await open("Open navigation", "Sign out");
  await visit("/profile", "Full name");
  await visit("/help", "When am I paid?");
  await visit("/new-order", "Place order");
  return { sources: { app: realAppFolder, code: "src", kit: "src/kit" }, controls };
}
