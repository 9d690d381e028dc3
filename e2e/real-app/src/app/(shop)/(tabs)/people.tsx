import { FlashList } from "@shopify/flash-list";
import { ActivityIndicator } from "react-native-paper";
import { Screen } from "@/kit/screen";
import { PersonRow } from "@/people/person-row";
import { usePeople } from "@/people/queries";

export default function People() {
  const { data: people, isPending } = usePeople();

  return (
    <Screen title="Customers">
      {isPending && <ActivityIndicator style={{ margin: 24 }} />}
      <FlashList
        data={people}
        keyExtractor={(person) => String(person.id)}
        renderItem={({ item }) => <PersonRow person={item} />}
      />
    </Screen>
  );
}
