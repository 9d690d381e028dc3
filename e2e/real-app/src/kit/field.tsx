import { StyleSheet, Text, TextInput, type TextInputProps, View } from "react-native";
import { colors } from "@/lib/theme";

export function Field({ label, ...input }: TextInputProps & { label: string }) {
  return (
    <View style={styles.field}>
      <Text style={styles.label}>{label}</Text>
      <TextInput placeholderTextColor={colors.outline} style={styles.input} {...input} />
    </View>
  );
}

const styles = StyleSheet.create({
  field: { gap: 4 },
  label: { color: colors.onSurfaceVariant, fontSize: 14, fontWeight: "600" },
  input: {
    borderColor: colors.outline,
    borderRadius: 8,
    borderWidth: 1,
    fontSize: 16,
    padding: 12,
  },
});
