import { StyleSheet, TextInput, type TextInputProps } from "react-native";
import { useColors } from "./theme";

export function Field({ label, ...props }: TextInputProps & { label: string }) {
  const colors = useColors();
  return (
    <TextInput
      aria-label={label}
      placeholder={label}
      placeholderTextColor={colors.muted}
      autoCapitalize="none"
      autoCorrect={false}
      {...props}
      style={[styles.field, { color: colors.text, backgroundColor: colors.page }]}
    />
  );
}

const styles = StyleSheet.create({
  field: { height: 44, paddingHorizontal: 14, borderRadius: 12, fontSize: 16 },
});
