import { StyleSheet, View } from "react-native";
import { Avatar, Text } from "react-native-paper";
import { Button } from "@/kit/button";
import { track } from "@/lib/analytics";
import { type Person, useFollow } from "./queries";

export function PersonRow({ person }: { person: Person }) {
  const follow = useFollow();

  function toggle() {
    track("toggle follow", person.name);
    follow.mutate({ ...person, followed: !person.followed });
  }

  return (
    <View style={styles.row}>
      <Avatar.Icon icon="account" size={40} />
      <Text variant="bodyLarge" style={styles.name}>
        {person.name}
      </Text>
      <Button
        text={person.followed ? "Unfollow" : "Follow"}
        preset={person.followed ? "outline" : "filled"}
        onPress={toggle}
      />
    </View>
  );
}

const styles = StyleSheet.create({
  row: { alignItems: "center", flexDirection: "row", gap: 12, height: 64, paddingHorizontal: 16 },
  name: { flex: 1 },
});
