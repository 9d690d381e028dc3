import { View } from "react-native";

export default function Swatch() {
  return <View style={{ backgroundColor: "teal", height: 200 }} />;
}
