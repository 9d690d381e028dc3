import Feather from "@expo/vector-icons/Feather";
import { Tabs } from "expo-router/js-tabs";
import { useMessages } from "@/inbox/queries";
import { track } from "@/lib/analytics";
import { colors } from "@/lib/theme";

export default function TabsLayout() {
  const { data: messages = [] } = useMessages();
  const unread = messages.filter((message) => !message.read).length;

  return (
    <Tabs
      screenOptions={{
        headerShown: false,
        tabBarActiveTintColor: colors.primary,
        tabBarStyle: { height: 56 },
      }}
      screenListeners={({ route }) => ({ tabPress: () => track("open tab", route.name) })}
    >
      <Tabs.Screen
        name="index"
        options={{
          title: "Orders",
          tabBarIcon: ({ color }) => <Feather name="package" size={22} color={color} />,
        }}
      />
      <Tabs.Screen
        name="people"
        options={{
          title: "People",
          tabBarIcon: ({ color }) => <Feather name="users" size={22} color={color} />,
        }}
      />
      <Tabs.Screen
        name="inbox"
        options={{
          title: "Inbox",
          tabBarAccessibilityLabel: `Inbox, ${unread} unread`,
          tabBarIcon: ({ color }) => <Feather name="inbox" size={22} color={color} />,
        }}
      />
      <Tabs.Screen
        name="settings"
        options={{
          title: "Settings",
          tabBarIcon: ({ color }) => <Feather name="settings" size={22} color={color} />,
        }}
      />
    </Tabs>
  );
}
