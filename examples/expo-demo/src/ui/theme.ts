import { useColorScheme } from "react-native";

const light = {
  page: "#f3f4f9",
  card: "#ffffff",
  line: "#e2e4ee",
  text: "#15172b",
  muted: "#5d6280",
  accent: "#4f46e5",
  onAccent: "#ffffff",
  tint: "#ebeafd",
};

const dark: typeof light = {
  page: "#0e0f1a",
  card: "#1b1d2e",
  line: "#2c2f47",
  text: "#f3f4f9",
  muted: "#a0a5c4",
  accent: "#a5a0ff",
  onAccent: "#15172b",
  tint: "#2b2a55",
};

export function useColors() {
  return useColorScheme() === "dark" ? dark : light;
}
