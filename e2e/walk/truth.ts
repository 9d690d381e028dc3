// What is so in the app at one moment, in the walk's terms.

import { ORDER_COUNT } from "../real-app-api/shop.ts";
import { type Control, controlsOf } from "./controls.ts";
import type { Page, PageControl } from "./probe.ts";

export interface Field extends PageControl {
  label: string;
  /** What the app holds for it. */
  held: string;
}

export interface Truth {
  page: Page;
  controls: Control[];
  fields: Field[];
  layer?: "dialog" | "sheet" | "drawer" | "menu";
  /** The titles in the screen's vertical list, in order, mounted or not. New orders are left out. */
  rows: string[];
}

export const TASKS = Array.from({ length: 30 }, (_, index) => `Task ${index + 1}`);
export const CODE_LABEL = "Verification code";

/** The most that shows of any text that reads so, from 0 to 1. */
export function shownPart(page: Page, text: string): number {
  return Math.max(0, ...page.texts.filter((t) => t.text === text).map(({ shown }) => shown));
}

function layerOf(page: Page): Truth["layer"] {
  if (page.state.orderList.deleting) return "dialog";
  if (page.state.orderList.viewing) return "sheet";
  if (shownPart(page, "Shop floor")) return "drawer";
  return shownPart(page, "Mark all read") ? "menu" : undefined;
}

function fieldsOf({ path, controls, state: { orderList, profile } }: Page): Field[] {
  if (path === "/sign-in") return [];
  const stored: Record<string, string> = {
    "Search orders": orderList.search,
    "Full name": profile.name,
    Email: profile.email,
    City: profile.city,
    [CODE_LABEL]: profile.code.join(""),
  };
  const fields = controls
    .filter(({ role }) => role === "textfield")
    .map((input) => {
      const label = path === "/" ? input.placeholder : input.beside;
      // The new order's fields are in component state, which a controlled input mirrors.
      return { ...input, label, held: stored[label] ?? input.value };
    });
  // The code's four boxes are one field.
  return fields.filter(({ label }, index) => fields[index - 1]?.label !== label);
}

function rowsOf({ path, state, handlerRuns }: Page): string[] {
  if (path === "/people") return state.people?.map(({ name }) => name) ?? [];
  if (path === "/inbox") return state.messages?.map(({ subject }) => subject) ?? [];
  if (path !== "/") return [];
  const deleted = handlerRuns.filter(({ name }) => name === "delete order").map(({ item }) => item);
  const sample = Array.from({ length: ORDER_COUNT }, (_, index) => `Order ${index + 1}`);
  return sample.filter(
    (title) => !deleted.includes(title) && title.includes(state.orderList.search),
  );
}

export function truthOf(page: Page): Truth {
  return {
    page,
    controls: controlsOf(page),
    fields: fieldsOf(page),
    layer: layerOf(page),
    rows: rowsOf(page),
  };
}
