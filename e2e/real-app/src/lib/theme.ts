import { MD3LightTheme } from "react-native-paper";

export const theme = MD3LightTheme;
export const colors = theme.colors;
