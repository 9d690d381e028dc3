import {
  AppWindow,
  CircleDot,
  Component,
  Frame,
  Heading,
  Image,
  Link,
  LockKeyhole,
  type LucideIcon,
  MousePointerClick,
  MoveVertical,
  SlidersHorizontal,
  TextCursorInput,
  ToggleRight,
  Type,
} from "lucide-react";

const ICONS = new Map<string, LucideIcon>([
  ["Application", AppWindow],
  ["Button", MousePointerClick],
  ["CheckBox", ToggleRight],
  ["GenericElement", MousePointerClick],
  ["Heading", Heading],
  ["Image", Image],
  ["Link", Link],
  ["RadioButton", CircleDot],
  ["ScrollArea", MoveVertical],
  ["SearchField", TextCursorInput],
  ["SecureTextField", LockKeyhole],
  ["Slider", SlidersHorizontal],
  ["StaticText", Type],
  ["Switch", ToggleRight],
  ["TextArea", TextCursorInput],
  ["TextField", TextCursorInput],
]);

/** The icon of an accessibility type; without one, that of a React component. */
export function LayerIcon({ kind, className }: { kind?: string; className?: string }) {
  const Icon = kind === undefined ? Component : (ICONS.get(kind) ?? Frame);
  return <Icon className={className} />;
}
