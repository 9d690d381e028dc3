import { useRef } from "react";
import { StyleSheet, Text, TextInput, View } from "react-native";
import { colors } from "@/lib/theme";

const BOXES = [0, 1, 2, 3];

interface Props {
  label: string;
  digits: string[];
  onChange(digits: string[]): void;
}

export function CodeInput({ label, digits, onChange }: Props) {
  const inputs = useRef<(TextInput | null)[]>([]);

  function enter(box: number, digit: string) {
    onChange(BOXES.map((other) => (other === box ? digit : (digits[other] ?? ""))));
    if (digit) inputs.current[box + 1]?.focus();
  }

  return (
    <View style={styles.field}>
      <Text style={styles.label}>{label}</Text>
      <View style={styles.boxes}>
        {BOXES.map((box) => (
          <TextInput
            key={box}
            ref={(input) => {
              inputs.current[box] = input;
            }}
            value={digits[box] ?? ""}
            onChangeText={(digit) => enter(box, digit)}
            inputMode="numeric"
            maxLength={1}
            selectTextOnFocus
            style={styles.box}
          />
        ))}
      </View>
    </View>
  );
}

const styles = StyleSheet.create({
  field: { gap: 4 },
  label: { color: colors.onSurfaceVariant, fontSize: 14, fontWeight: "600" },
  boxes: { flexDirection: "row", gap: 12 },
  box: {
    borderColor: colors.outline,
    borderRadius: 8,
    borderWidth: 1,
    fontSize: 22,
    height: 52,
    textAlign: "center",
    width: 48,
  },
});
