// Opens a place in the person's editor: through the host when framed, else by the editor's link.
import { isEmbedded, placeOf, tellHost } from "@/embed/host";
import type { Source } from "@/generated/protocol";
import { useSettings } from "./settings";

export const EDITORS = [
  { value: "vscode", label: "VS Code" },
  { value: "cursor", label: "Cursor" },
  { value: "zed", label: "Zed" },
] as const;

/** Props for an anchor that opens `source`. */
export function useEditorLink(source: Source) {
  const editor = useSettings((settings) => settings.editor);
  const place = placeOf(source);
  const path = place.file.split("/").map(encodeURIComponent).join("/");
  return {
    href: `${editor}://file${path}:${place.line}:${place.column}`,
    onClick(event: { preventDefault(): void }) {
      if (!isEmbedded) return;
      event.preventDefault();
      tellHost({ type: "openSource", ...place });
    },
  };
}
