import { Redirect } from "expo-router";
import { Drawer } from "expo-router/drawer";
import { ActivityIndicator } from "react-native-paper";
import { DrawerContent } from "@/account/drawer-content";
import { useSession } from "@/account/session";

export default function ShopLayout() {
  const token = useSession((session) => session.token);
  if (token === undefined) return <ActivityIndicator style={{ flex: 1 }} />;
  if (token === null) return <Redirect href="/sign-in" />;

  return (
    <Drawer
      screenOptions={{ headerShown: false, drawerType: "front", drawerStyle: { width: 280 } }}
      drawerContent={({ navigation }) => <DrawerContent close={navigation.closeDrawer} />}
    >
      <Drawer.Screen name="(tabs)" />
      <Drawer.Screen name="profile" />
      <Drawer.Screen name="help" />
    </Drawer>
  );
}
