import { create } from "zustand";
import { track } from "@/lib/analytics";

const DEFAULTS = {
  push: true,
  sounds: false,
  digest: false,
  lowStock: true,
  period: "week",
  units: "metric",
  currency: "EUR",
};
type Settings = typeof DEFAULTS;

export const useSettings = create(() => DEFAULTS);

export function change<Key extends keyof Settings>(key: Key, value: Settings[Key]) {
  track("change setting", typeof value === "string" ? `${key} ${value}` : key);
  useSettings.setState({ [key]: value });
}

export function nextCurrency() {
  track("change setting", "currency");
  useSettings.setState(({ currency }) => ({ currency: currency === "EUR" ? "CHF" : "EUR" }));
}

export function reset() {
  track("reset settings");
  useSettings.setState(DEFAULTS);
}
