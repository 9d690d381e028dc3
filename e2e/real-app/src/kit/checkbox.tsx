import Feather from "@expo/vector-icons/Feather";
import { Pressable, StyleSheet, Text, View } from "react-native";
import { colors } from "@/lib/theme";

interface Props {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, onChange }: Props) {
  return (
    <Pressable accessibilityRole="checkbox" onPress={() => onChange(!checked)} style={styles.row}>
      <View style={[styles.box, checked && styles.checked]}>
        {checked && <Feather name="check" size={16} color={colors.onPrimary} />}
      </View>
      <Text style={styles.label}>{label}</Text>
    </Pressable>
  );
}

const styles = StyleSheet.create({
  row: { alignItems: "center", flexDirection: "row", gap: 12, minHeight: 44 },
  box: { borderColor: colors.primary, borderRadius: 4, borderWidth: 2, height: 20, width: 20 },
  checked: { backgroundColor: colors.primary },
  label: { fontSize: 16 },
});
