import { useNavigation } from "expo-router";
import { DrawerActions } from "expo-router/react-navigation";
import type { PropsWithChildren, ReactNode } from "react";
import { View } from "react-native";
import { Appbar } from "react-native-paper";
import { track } from "@/lib/analytics";
import { colors } from "@/lib/theme";

type Props = PropsWithChildren<{ title: string; actions?: ReactNode }>;

export function Screen({ title, actions, children }: Props) {
  const navigation = useNavigation();

  function openDrawer() {
    track("open drawer");
    navigation.dispatch(DrawerActions.openDrawer());
  }

  return (
    <View style={{ backgroundColor: colors.background, flex: 1 }}>
      <Appbar.Header>
        <Appbar.Action icon="menu" accessibilityLabel="Open navigation" onPress={openDrawer} />
        <Appbar.Content title={title} />
        {actions}
      </Appbar.Header>
      {children}
    </View>
  );
}
