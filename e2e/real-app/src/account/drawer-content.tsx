import { type Href, router, usePathname } from "expo-router";
import { ScrollView } from "react-native";
import { Drawer } from "react-native-paper";
import { track } from "@/lib/analytics";
import { useSession } from "./session";

export function DrawerContent({ close }: { close(): void }) {
  const path = usePathname();
  const signOut = useSession((session) => session.signOut);

  function go(name: string, href: Href) {
    track("follow link", name);
    router.navigate(href);
    close();
  }

  function leave() {
    track("sign out");
    signOut();
  }

  return (
    <ScrollView contentContainerStyle={{ paddingVertical: 24 }}>
      <Drawer.Section title="Shopkeeper">
        <Drawer.Item icon="store" label="Shop floor" onPress={() => go("shop", "/")} />
        <Drawer.Item
          icon="account"
          label="My profile"
          active={path === "/profile"}
          onPress={() => go("profile", "/profile")}
        />
        <Drawer.Item
          icon="lifebuoy"
          label="Help centre"
          active={path === "/help"}
          onPress={() => go("help", "/help")}
        />
      </Drawer.Section>
      <Drawer.Item icon="logout" label="Sign out" onPress={leave} />
    </ScrollView>
  );
}
