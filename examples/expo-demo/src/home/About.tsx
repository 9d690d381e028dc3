import { useState } from "react";
import { Modal, StyleSheet, View } from "react-native";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Label } from "../ui/Label";

export function About() {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button title="About" testID="open-modal" onPress={() => setOpen(true)} />
      <Modal transparent animationType="fade" visible={open} onRequestClose={close}>
        <View testID="modal" style={styles.backdrop}>
          <Card>
            <Label variant="large">A small Expo app</Label>
            <Label variant="muted">Inspect any element to jump to its line of source.</Label>
            <Button primary title="Close" testID="close-modal" onPress={close} />
          </Card>
        </View>
      </Modal>
    </>
  );
}

const styles = StyleSheet.create({
  backdrop: { flex: 1, justifyContent: "center", padding: 12, backgroundColor: "#0e0f1a99" },
});
