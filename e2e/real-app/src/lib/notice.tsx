import { Snackbar } from "react-native-paper";
import { create } from "zustand";
import { track } from "./analytics";

const useNotice = create(() => ({ text: "", visible: false }));
const hide = () => useNotice.setState({ visible: false });

export function notify(text: string) {
  useNotice.setState({ text, visible: true });
}

export function Notice() {
  const { text, visible } = useNotice();
  return (
    <Snackbar
      visible={visible}
      duration={Number.POSITIVE_INFINITY}
      onDismiss={hide}
      action={{ label: "Dismiss", onPress: () => track("dismiss notice") }}
      wrapperStyle={{ bottom: 56 }}
    >
      {text}
    </Snackbar>
  );
}
