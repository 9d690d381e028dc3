import { router } from "expo-router";
import { useState } from "react";
import { Button, Modal, StyleSheet, Text, View } from "react-native";

export default function Stock() {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <View style={{ flex: 1, paddingTop: 80 }}>
        <Button title="Switch" onPress={() => router.navigate("/archive")} />
        <Button title="Filter" onPress={() => router.push("/filters")} />
        <View style={{ height: 120, justifyContent: "center" }}>
          <Button title="Empty" onPress={() => setAsking(true)} />
          <Modal visible={asking}>
            <View style={{ flex: 1, justifyContent: "flex-end" }}>
              <Text>Empty the shelf?</Text>
            </View>
            <View style={{ flex: 1 }}>
              <Button title="Keep" onPress={() => setAsking(false)} />
            </View>
          </Modal>
        </View>
      </View>
      <View pointerEvents="none" style={[StyleSheet.absoluteFill, { justifyContent: "center" }]}>
        <Text>Trial copy</Text>
      </View>
    </>
  );
}
