// The scene that crates/device/src/contract describes, for a real device. Its corners are large, so
// that their centres are clear of the system's bars, and its controls lie above a keyboard.

import { useState } from "react";
import {
  Pressable,
  type PressableProps,
  ScrollView,
  StatusBar,
  StyleSheet,
  Text,
  TextInput,
  type TextInputProps,
  useWindowDimensions,
  View,
} from "react-native";

const ROWS = Array.from({ length: 40 }, (_, index) => `Row ${index + 1}`);
const CORNERS = {
  "top-left": { top: 0, left: 0, backgroundColor: "red" },
  "top-right": { top: 0, right: 0 },
  "bottom-left": { bottom: 0, left: 0 },
  "bottom-right": { bottom: 0, right: 0 },
};
const VERBATIM: TextInputProps = {
  autoCapitalize: "none",
  autoComplete: "off",
  autoCorrect: false,
  keyboardType: "ascii-capable",
  spellCheck: false,
  submitBehavior: "submit",
};

function Button({ label, ...props }: PressableProps & { label: string }) {
  return (
    <Pressable role="button" aria-label={label} style={[styles.cell, styles.button]} {...props}>
      <Text style={styles.text}>{label}</Text>
    </Pressable>
  );
}

function Label({ id, children }: { id: string; children: string }) {
  return (
    <Text testID={id} style={[styles.cell, styles.text]}>
      {children}
    </Text>
  );
}

export function Scene() {
  const [count, setCount] = useState(0);
  const [greeting, setGreeting] = useState("Hello!");
  const [status, setStatus] = useState("ready");
  const { width, height } = useWindowDimensions();
  const isTall = height > width;
  const corner = isTall ? styles.tallCorner : styles.wideCorner;
  return (
    <View style={[styles.screen, isTall ? styles.tallScreen : styles.wideScreen]}>
      <StatusBar hidden />
      <View style={styles.grid}>
        <Label id="count">{`Count: ${count}`}</Label>
        <Button testID="increment" label="+" onPress={() => setCount((now) => now + 1)} />
        <TextInput
          {...VERBATIM}
          testID="name"
          placeholder="Your name"
          style={[styles.cell, styles.text]}
          onSubmitEditing={({ nativeEvent }) => setGreeting(`Hello, ${nativeEvent.text}!`)}
        />
        <Label id="greeting">{greeting}</Label>
        <TextInput
          {...VERBATIM}
          testID="password"
          placeholder="Password"
          style={[styles.cell, styles.text]}
          secureTextEntry
        />
        <Button testID="hold" label="Hold" onLongPress={() => setStatus("held")} />
        <Button testID="locked" label="Locked" disabled />
        <Label id="status">{status}</Label>
      </View>
      <ScrollView testID="list">
        {ROWS.map((row) => (
          <Text key={row} style={[styles.row, styles.text]}>
            {row}
          </Text>
        ))}
      </ScrollView>
      {Object.entries(CORNERS).map(([id, place]) => (
        <Button
          key={id}
          testID={id}
          label={id}
          style={[styles.corner, corner, place]}
          onPress={() => setStatus(id)}
        />
      ))}
    </View>
  );
}

const styles = StyleSheet.create({
  screen: { flex: 1, backgroundColor: "white" },
  tallScreen: { paddingVertical: 150, paddingHorizontal: 16 },
  wideScreen: { paddingVertical: 24, paddingHorizontal: 200 },
  corner: {
    position: "absolute",
    alignItems: "center",
    justifyContent: "center",
    backgroundColor: "silver",
  },
  tallCorner: { width: "48%", height: 140 },
  wideCorner: { width: 190, height: "48%" },
  grid: { flexDirection: "row", flexWrap: "wrap" },
  cell: { width: "50%", height: 44 },
  button: { alignItems: "center", justifyContent: "center", backgroundColor: "gainsboro" },
  text: { color: "black", fontSize: 18 },
  row: { height: 44 },
});
