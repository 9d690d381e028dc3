import { ScrollView } from "react-native";
import { rowCount } from "../options";
import { Card } from "../ui/Card";
import { About } from "./About";
import { Counter } from "./Counter";
import { Greeter } from "./Greeter";
import { LongList } from "./LongList";
import { Notifications } from "./Notifications";

export function HomeScreen() {
  return (
    <ScrollView testID="list" keyboardShouldPersistTaps="handled">
      <Counter />
      <Greeter />
      <Card>
        <Notifications />
        <About />
      </Card>
      <LongList rows={rowCount} />
    </ScrollView>
  );
}
