import { List } from "react-native-paper";
import { track } from "@/lib/analytics";
import { type Message, useMarkMessages } from "./queries";

export function MessageRow({ message }: { message: Message }) {
  const mark = useMarkMessages();

  function read() {
    track("read message", message.subject);
    mark.mutate({ id: message.id, read: true });
  }

  return (
    <List.Item
      title={message.subject}
      description={message.sender}
      titleStyle={!message.read && { fontWeight: "700" }}
      left={(props) => <List.Icon {...props} icon={message.read ? "email-open" : "email"} />}
      onPress={read}
    />
  );
}
