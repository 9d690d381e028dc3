import { router } from "expo-router";
import { Button, View } from "react-native";

export default function Sorting() {
  return (
    <View style={{ padding: 16 }}>
      <Button title="Close" onPress={router.back} />
    </View>
  );
}
