import { StyleSheet, Text, type TextProps } from "react-native";
import { useColors } from "./theme";

type Props = TextProps & { variant?: "body" | "large" | "muted" };

export function Label({ variant = "body", ...props }: Props) {
  const colors = useColors();
  const color = variant === "muted" ? colors.muted : colors.text;
  return <Text {...props} style={[styles[variant], { color }]} />;
}

const styles = StyleSheet.create({
  body: { flexShrink: 1, fontSize: 16 },
  large: { flexShrink: 1, fontSize: 22, fontWeight: "700" },
  muted: { flexShrink: 1, fontSize: 15 },
});
