import { Pressable, StyleSheet, View } from "react-native";
import { colors } from "@/lib/theme";

interface Props {
  value: boolean;
  onValueChange(value: boolean): void;
}

export function Toggle({ value, onValueChange }: Props) {
  return (
    <Pressable
      accessibilityRole="switch"
      onPress={() => onValueChange(!value)}
      style={[styles.track, value && styles.on]}
    >
      <View style={styles.knob} />
    </Pressable>
  );
}

const styles = StyleSheet.create({
  track: { backgroundColor: colors.outlineVariant, borderRadius: 15, padding: 3, width: 50 },
  on: { alignItems: "flex-end", backgroundColor: colors.primary },
  knob: { backgroundColor: "white", borderRadius: 12, height: 24, width: 24 },
});
