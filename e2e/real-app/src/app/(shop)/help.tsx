import { ScrollView } from "react-native";
import { List } from "react-native-paper";
import { Screen } from "@/kit/screen";
import { track } from "@/lib/analytics";

const QUESTIONS = [
  { title: "How do I refund?", answer: "Open the order, and mark it as returned." },
  { title: "When am I paid?", answer: "Every Friday at 9:30\u202fAM." },
  { title: "Can I sell abroad?", answer: "Yes, in any currency that your bank takes." },
];

export default function Help() {
  return (
    <Screen title="Help">
      <ScrollView>
        {QUESTIONS.map(({ title, answer }) => (
          <List.Accordion key={title} title={title} onPress={() => track("toggle answer", title)}>
            <List.Item title={answer} titleNumberOfLines={2} />
          </List.Accordion>
        ))}
      </ScrollView>
    </Screen>
  );
}
