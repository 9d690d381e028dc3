// "System" means the embedding host's theme where there is one, else the browser's.
import { useSettings } from "./settings";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
let hostTheme: "light" | "dark" | undefined;

function apply(): void {
  const { theme } = useSettings.getState();
  const system = hostTheme ?? (prefersDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme === "system" ? system : theme;
}

export function setHostTheme(theme: "light" | "dark"): void {
  hostTheme = theme;
  apply();
}

export function followTheme(): void {
  apply();
  useSettings.subscribe(apply);
  prefersDark.addEventListener("change", apply);
}
