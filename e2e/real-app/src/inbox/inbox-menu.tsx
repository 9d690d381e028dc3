import { useState } from "react";
import { Appbar, Menu } from "react-native-paper";
import { track } from "@/lib/analytics";
import { useMarkMessages } from "./queries";

export function InboxMenu() {
  const [visible, setVisible] = useState(false);
  const mark = useMarkMessages();

  function open() {
    track("open menu");
    setVisible(true);
  }

  function markAll(read: boolean) {
    track("mark all", read ? "read" : "unread");
    mark.mutate({ read });
    setVisible(false);
  }

  return (
    <Menu
      visible={visible}
      onDismiss={() => setVisible(false)}
      anchor={<Appbar.Action icon="dots-vertical" accessibilityLabel="More" onPress={open} />}
    >
      <Menu.Item title="Mark all read" onPress={() => markAll(true)} />
      <Menu.Item title="Mark all unread" onPress={() => markAll(false)} />
    </Menu>
  );
}
