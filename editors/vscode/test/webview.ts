// A webview panel in a real browser, on an origin of its own, with the extension's own policy.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { listen } from "../../../e2e/support/http.ts";
import { EventEmitter, strict, Uri, ViewColumn } from "./values.ts";

export interface PanelOptions {
  enableScripts?: boolean;
  localResourceRoots: Uri[];
}

export async function webviewHost(page: Page) {
  let html = "";
  let roots: Uri[] = [];
  const { url: origin, stop } = await listen(({ url = "" }, response) => {
    if (url === "/") response.writeHead(200, { "content-type": "text/html" }).end(html);
    else if (!roots.some(({ fsPath }) => url.startsWith(`${fsPath}/`)))
      response.writeHead(403).end();
    else response.writeHead(200, { "content-type": "text/javascript" }).end(readFileSync(url));
  });

  const received = new EventEmitter<unknown>();
  await page.exposeFunction("toExtension", (message: unknown) => received.fire(message));
  await page.addInitScript(() => {
    const postMessage = Reflect.get(window, "toExtension");
    if (window === top) Object.assign(window, { acquireVsCodeApi: () => ({ postMessage }) });
  });

  function createPanel(_type: string, _title: string, _column: number, options: PanelOptions) {
    if (!options.enableScripts) throw new Error("The panel's scripts would not run");
    [html, roots] = ["", options.localResourceRoots];
    const disposed = new EventEmitter<void>();
    const webview = strict("Webview", {
      cspSource: origin,
      get html() {
        return html;
      },
      set html(text: string) {
        html = text;
        void page.goto(origin).catch(() => {});
      },
      asWebviewUri: ({ fsPath }: Uri) => Uri.parse(origin + fsPath),
      onDidReceiveMessage: received.event,
      postMessage: (message: unknown) =>
        page.evaluate((data) => postMessage(data, window.origin), message).catch(() => false),
    });
    return strict("WebviewPanel", {
      webview,
      viewColumn: ViewColumn.Two,
      reveal() {},
      onDidDispose: disposed.event,
      dispose: () => disposed.fire(),
    });
  }
  return { origin, createPanel, close: stop };
}

export type WebviewHost = Awaited<ReturnType<typeof webviewHost>>;
