// Runs in the panel's page, and passes messages between the extension and the framed studio.

import { PROTOCOL, VERSION } from "../../../web/src/embed/messages.ts";

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const editor = acquireVsCodeApi();
const frame = document.querySelector("iframe") as HTMLIFrameElement;
const studio = new URL(frame.dataset.studio as string);

window.addEventListener("message", ({ data, origin, source }) => {
  if (data?.protocol !== PROTOCOL || data.version !== VERSION) return;
  if (source === frame.contentWindow) {
    if (origin === studio.origin) editor.postMessage(data);
  } else if (origin === window.origin) {
    // The editor delivers the extension's messages from a frame of this page's own origin.
    frame.contentWindow?.postMessage(data, studio.origin);
  }
});

// Only the page knows its origin, which the editor makes up for each panel.
studio.searchParams.set("embed", window.origin);
frame.src = studio.href;
