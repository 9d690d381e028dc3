import { ScrollView } from "react-native";
import { List } from "react-native-paper";
import { InboxMenu } from "@/inbox/inbox-menu";
import { MessageRow } from "@/inbox/message-row";
import { useMessages } from "@/inbox/queries";
import { TaskStrip } from "@/inbox/task-strip";
import { Screen } from "@/kit/screen";

const RECENT = 4;

export default function Inbox() {
  const { data: messages = [] } = useMessages();

  return (
    <Screen title="Messages" actions={<InboxMenu />}>
      <ScrollView>
        {messages.slice(0, RECENT).map((message) => (
          <MessageRow key={message.id} message={message} />
        ))}
        <List.Subheader>To do</List.Subheader>
        <TaskStrip />
        <List.Subheader>Earlier</List.Subheader>
        {messages.slice(RECENT).map((message) => (
          <MessageRow key={message.id} message={message} />
        ))}
      </ScrollView>
    </Screen>
  );
}
