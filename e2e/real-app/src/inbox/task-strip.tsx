import { FlatList } from "react-native";
import { Chip } from "react-native-paper";
import { track } from "@/lib/analytics";
import { toggleTask, useTasks } from "./store";

const TASKS = Array.from({ length: 30 }, (_, index) => `Task ${index + 1}`);

export function TaskStrip() {
  const done = useTasks((tasks) => tasks.done);

  function toggle(task: string) {
    track("toggle task", task);
    toggleTask(task);
  }

  return (
    <FlatList
      horizontal
      data={TASKS}
      extraData={done}
      showsHorizontalScrollIndicator={false}
      contentContainerStyle={{ gap: 8, padding: 16 }}
      renderItem={({ item }) => (
        <Chip selected={done.includes(item)} onPress={() => toggle(item)}>
          {item}
        </Chip>
      )}
    />
  );
}
