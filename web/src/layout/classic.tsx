import { HardwareButtons } from "@/header/hardware-buttons";
import { Stage } from "@/screen/stage";

/** `/classic`: the device and its buttons, and nothing else. */
export function Classic() {
  return (
    <div className="flex h-dvh flex-col">
      <div className="min-h-0 flex-1">
        <Stage />
      </div>
      <footer className="flex justify-center gap-2 border-t p-2">
        <HardwareButtons />
      </footer>
    </div>
  );
}
