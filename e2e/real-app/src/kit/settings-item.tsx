import Feather from "@expo/vector-icons/Feather";
import type { ComponentProps, ReactNode } from "react";
import { Pressable, StyleSheet, Text, View } from "react-native";
import { colors } from "@/lib/theme";

interface Props {
  text: string;
  icon?: ComponentProps<typeof Feather>["name"];
  value?: string;
  right?: ReactNode;
  onPress?(): void;
}

export function SettingsItem({ text, icon, value, right, onPress }: Props) {
  const Row = onPress ? Pressable : View;
  return (
    <Row onPress={onPress} style={styles.row}>
      {icon && <Feather name={icon} size={20} color={colors.onSurfaceVariant} />}
      <Text style={styles.text}>{text}</Text>
      {value && <Text style={styles.value}>{value}</Text>}
      {right}
      {onPress && <Feather name="chevron-right" size={20} color={colors.outline} />}
    </Row>
  );
}

const styles = StyleSheet.create({
  row: { alignItems: "center", flexDirection: "row", gap: 12, height: 52 },
  text: { flex: 1, fontSize: 16 },
  value: { color: colors.onSurfaceVariant },
});
