// The device's own buttons. One that it lacks stays in its place, disabled, with the reason.
import { ArrowLeft, GalleryHorizontalEnd, House, Lock, RotateCcwSquare } from "lucide-react";
import { send } from "@/link/socket";
import { useDevice, useLack } from "@/state/device";
import { IconButton } from "@/ui/button";

export function HardwareButtons() {
  const isAndroid = useDevice()?.status.device.platform === "android";
  const press = (button: "back" | "home" | "lock") => () => send({ type: "button", button });
  return (
    <>
      <IconButton
        icon={ArrowLeft}
        label="Back"
        unavailable={useLack("back")}
        onClick={press("back")}
      />
      <IconButton icon={House} label="Home" unavailable={useLack("home")} onClick={press("home")} />
      <IconButton
        icon={GalleryHorizontalEnd}
        label={isAndroid ? "Recents" : "App switcher"}
        unavailable={useLack("app-switcher")}
        onClick={() => send({ type: "multitask" })}
      />
      <IconButton icon={Lock} label="Lock" unavailable={useLack("lock")} onClick={press("lock")} />
      <IconButton
        icon={RotateCcwSquare}
        label="Rotate"
        unavailable={useLack("orientation")}
        onClick={() => send({ type: "key", keyCode: "rotate" })}
      />
    </>
  );
}
