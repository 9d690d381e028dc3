// What each control of the app is for, which handler it must run, and its true state.

import type { HandlerRun, Page, PageControl } from "./probe.ts";

interface Purpose {
  handler: HandlerRun;
  /** What an agent would call it. A bare checkbox or switch has no name, and needs a ref. */
  label?: string;
  /** The text that tells it from its like in other rows. */
  near?: string;
  on?: boolean;
}

export interface Control extends PageControl, Purpose {
  /** The same for the same thing, whichever view shows it. */
  key: string;
}

const TABS: Record<string, string> = {
  Orders: "index",
  People: "people",
  Inbox: "inbox",
  Settings: "settings",
};
const SWITCHES: Record<string, string> = {
  "Push notifications": "push",
  Sounds: "sounds",
  "Weekly digest": "digest",
  "Warn on low stock": "lowStock",
};
const CHOICES: Record<string, string> = {
  Day: "period",
  Week: "period",
  Month: "period",
  Metric: "units",
  Imperial: "units",
};
/** "Sign out" is left out, since it would throw the walk's data away. */
const BY_NAME: Record<string, [name: string, item?: string]> = {
  "Address label": ["print address label"],
  Cancel: ["cancel delete"],
  "Continue as guest": ["sign in", "guest"],
  Currency: ["change setting", "currency"],
  Delete: ["delete order"],
  Dismiss: ["dismiss notice"],
  Done: ["close sheet"],
  Express: ["choose delivery", "express"],
  "Gift wrap": ["toggle gift wrap"],
  "Help centre": ["follow link", "help"],
  Language: ["open page", "language"],
  "Mark all read": ["mark all", "read"],
  "Mark all unread": ["mark all", "unread"],
  More: ["open menu"],
  "My profile": ["follow link", "profile"],
  "Open navigation": ["open drawer"],
  "Place order": ["place order"],
  Privacy: ["open page", "privacy"],
  "Rate us": ["open page", "rate"],
  Receipt: ["print receipt"],
  Reset: ["reset settings"],
  Save: ["save profile"],
  Share: ["open page", "share"],
  Shipping: ["open page", "shipping"],
  "Shop floor": ["follow link", "shop"],
  Standard: ["choose delivery", "standard"],
  Taxes: ["open page", "taxes"],
  Terms: ["open page", "terms"],
};
const ABOUT_THE_OPEN_ORDER = ["Address label", "Cancel", "Delete", "Done", "Receipt"];

function inOrderRow({ role, text, beside: near }: PageControl, { state }: Page): Purpose {
  const run = (name: string) => ({ name, item: near });
  if (role === "checkbox") {
    const on = state.orderList.packed.some((id) => near === `Order ${id}`);
    return { handler: run("toggle packed"), near, on };
  }
  return { handler: run(text ? "view order" : "ask to delete"), label: text || "trash", near };
}

function purposeOf(control: PageControl, page: Page): Purpose | undefined {
  const { role, text, beside, ariaLabel } = control;
  const { path, state } = page;
  const label = text || ariaLabel;
  const named = (name: string, item?: string, on?: boolean) => ({
    handler: { name, item },
    label,
    on,
  });

  const [name, item] = BY_NAME[label] ?? [];
  const order = state.orderList.deleting ?? state.orderList.viewing;
  if (name) return named(name, ABOUT_THE_OPEN_ORDER.includes(label) ? order?.title : item);
  if (role === "tab") {
    return named("open tab", TABS[text], path === `/${TABS[text]}`.replace("index", ""));
  }
  if (role === "button" && !label && path === "/new-order") {
    return { handler: { name: "close new order" }, label: "close" };
  }
  // The floating button's container holds the whole screen, whose first text is the title.
  if (role === "button" && !label && beside === "All orders") {
    return { handler: { name: "start order" }, label: "plus" };
  }
  if (/^Order \d+$/.test(beside) && role !== "textfield") return inOrderRow(control, page);
  if (/^(Follow|Unfollow)$/.test(text)) return { ...named("toggle follow", beside), near: beside };
  if (/^Task \d+$/.test(text)) return named("toggle task", text, state.tasks.done.includes(text));
  if (state.messages?.some(({ subject }) => subject === text)) return named("read message", text);
  if (path === "/help" && text.endsWith("?")) return named("toggle answer", text);

  const setting = SWITCHES[role === "switch" ? beside : text];
  if (setting) {
    const purpose = named("change setting", setting, state.settings[setting] === true);
    return role === "switch" ? { ...purpose, label: undefined, near: beside } : purpose;
  }
  const choice = CHOICES[text];
  const value = text.toLowerCase();
  if (choice)
    return named("change setting", `${choice} ${value}`, state.settings[choice] === value);
  return undefined;
}

export const describeRun = ({ name, item }: HandlerRun) => (item ? `${name}(${item})` : name);

/** In screen order, since mount order varies from run to run and a seed should not. */
export function controlsOf(page: Page): Control[] {
  const controls = page.controls.flatMap((control) => {
    const purpose = purposeOf(control, page);
    return purpose ? [{ ...control, ...purpose, key: describeRun(purpose.handler) }] : [];
  });
  const shown = controls.filter((control) => control.shown > 0);
  const twins = shown.filter((one) =>
    shown.some((other) => other !== one && other.key === one.key),
  );
  // The product would be blamed for choosing either, so the walk asks for neither.
  for (const { key, x, y } of twins) console.warn(`The app draws ${key} twice: at ${x}, ${y}`);
  const single = controls.filter(({ key }) => !twins.some((twin) => twin.key === key));
  return single.sort((a, b) => Math.round(a.y - b.y) || a.x - b.x);
}

/** Wholly on the screen, with nothing over it. */
export const isPlain = ({ shown, touchable }: PageControl) => shown === 1 && touchable === 1;
