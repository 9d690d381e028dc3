import { Pressable, type PressableProps, StyleSheet, Text } from "react-native";
import { useColors } from "./theme";

type Props = PressableProps & { title: string; primary?: boolean };

export function Button({ title, primary, ...props }: Props) {
  const colors = useColors();
  return (
    <Pressable
      role="button"
      {...props}
      style={({ pressed }) => [
        styles.button,
        { backgroundColor: primary ? colors.accent : colors.tint },
        (pressed || props.disabled) && styles.dimmed,
      ]}
    >
      <Text style={[styles.title, { color: primary ? colors.onAccent : colors.accent }]}>
        {title}
      </Text>
    </Pressable>
  );
}

const styles = StyleSheet.create({
  button: {
    minWidth: 64,
    height: 44,
    paddingHorizontal: 16,
    borderRadius: 12,
    alignItems: "center",
    justifyContent: "center",
  },
  dimmed: { opacity: 0.5 },
  title: { fontSize: 16, fontWeight: "700" },
});
