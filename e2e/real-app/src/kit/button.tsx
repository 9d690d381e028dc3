import { ActivityIndicator, Pressable, type PressableProps, StyleSheet, Text } from "react-native";
import { colors } from "@/lib/theme";

interface Props extends Omit<PressableProps, "children" | "style"> {
  text: string;
  preset?: "filled" | "outline";
  loading?: boolean;
}

export function Button({ text, preset = "outline", loading, disabled, ...rest }: Props) {
  const filled = preset === "filled";
  const color = filled ? colors.onPrimary : colors.primary;
  return (
    <Pressable
      accessibilityRole="button"
      disabled={disabled || loading}
      style={[styles.button, filled && styles.filled, disabled && styles.disabled]}
      {...rest}
    >
      {loading && <ActivityIndicator size="small" color={color} />}
      <Text style={[styles.text, { color }]}>{text}</Text>
    </Pressable>
  );
}

const styles = StyleSheet.create({
  button: {
    alignItems: "center",
    borderColor: colors.primary,
    borderRadius: 8,
    borderWidth: 1,
    flexDirection: "row",
    gap: 8,
    justifyContent: "center",
    minHeight: 40,
    paddingHorizontal: 12,
  },
  filled: { backgroundColor: colors.primary },
  disabled: { opacity: 0.4 },
  text: { fontSize: 14, fontWeight: "600" },
});
