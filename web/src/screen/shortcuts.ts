// The studio's own keys. A plain letter is a shortcut only when nothing would type it.
import { currentDevice } from "@/state/device";
import { cancel, toggleInspect } from "@/state/selection";
import { deviceHasKeyboard } from "./keyboard";

function isTyping(target: EventTarget | null): boolean {
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  return deviceHasKeyboard() || (isField && !target.readOnly);
}

function handle(event: KeyboardEvent): boolean {
  if (event.isComposing || event.ctrlKey || event.metaKey) return false;
  if (event.target instanceof Element && event.target.closest("[role=dialog], [role=menu]")) {
    return false;
  }
  if (event.key === "Escape") {
    const clearsField = event.target instanceof HTMLInputElement && event.target.value !== "";
    return !event.shiftKey && !clearsField && cancel();
  }
  // With Alt held a Mac reports a dead key, so the key's position decides.
  const isInspectKey = event.altKey
    ? event.code === "KeyI"
    : event.key.toLowerCase() === "i" && !isTyping(event.target);
  if (!isInspectKey || !currentDevice()) return false;
  if (!event.repeat) toggleInspect();
  return true;
}

export function followShortcuts(): void {
  window.addEventListener("keydown", (event) => handle(event) && event.preventDefault(), true);
}
