// The studio in a panel. What it says comes from a web page, so it is checked before it is used.

import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import {
  type HostMessage,
  type Place,
  PROTOCOL,
  type StudioMessage,
  VERSION,
} from "../../../web/src/embed/messages.ts";
import { followCursor } from "./cursor.ts";
import { pathInWorkspace, setting } from "./workspace.ts";

export class StudioPanel implements vscode.Disposable {
  #panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly log: vscode.OutputChannel,
  ) {}

  async show(signInUrl: string): Promise<void> {
    // In a remote window this forwards the port. The query is kept apart, as a Uri re-encodes it.
    const link = new URL(signInUrl);
    const reachable = await vscode.env.asExternalUri(vscode.Uri.parse(link.origin));
    const studio = new URL(link.search, reachable.toString(true));
    this.#panel ??= this.#create();
    const { webview } = this.#panel;
    const relay = webview.asWebviewUri(vscode.Uri.joinPath(this.extension, "dist", "relay.js"));
    const html = page(studio, relay.toString(), webview.cspSource);
    if (webview.html !== html) webview.html = html;
    this.#panel.reveal();
  }

  dispose(): void {
    this.#panel?.dispose();
  }

  #create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "agentSimulator.studio",
      "Agent Simulator",
      vscode.ViewColumn.Beside,
      {
        enableScripts: true,
        enableForms: true,
        retainContextWhenHidden: true,
        localResourceRoots: [vscode.Uri.joinPath(this.extension, "dist")],
      },
    );
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message) => this.#receive(message)),
      vscode.window.onDidChangeActiveColorTheme(() => this.#sendTheme()),
      followCursor((message) => this.#send(message)),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.#panel = undefined;
    });
    return panel;
  }

  #send(message: HostMessage): void {
    void this.#panel?.webview.postMessage({ protocol: PROTOCOL, version: VERSION, ...message });
  }

  #sendTheme(): void {
    const { Light, HighContrastLight } = vscode.ColorThemeKind;
    const isLight = [Light, HighContrastLight].includes(vscode.window.activeColorTheme.kind);
    this.#send({ type: "theme", theme: isLight ? "light" : "dark" });
  }

  async #receive(message: StudioMessage): Promise<void> {
    if (message.type === "ready") this.#sendTheme();
    else if (message.type === "error") this.log.appendLine(`The studio says: ${message.message}`);
    else if (message.type === "openSource") await this.#open(message, { preserveFocus: false });
    else if (message.type === "selection" && setting("openOnSelect")) {
      const source = message.selection?.source;
      // A stale line may be a wrong one, and a library's file is seldom what a click is after.
      if (source && !source.stale && !source.library)
        await this.#open(source, { preserveFocus: true });
    }
  }

  async #open({ file, line, column }: Place, focus: { preserveFocus: boolean }): Promise<void> {
    const isPlace =
      typeof file === "string" && isAbsolute(file) && [line, column].every(Number.isInteger);
    if (!isPlace) return;
    const start = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
    // Opening it in the panel's own column would cover the studio.
    const { One, Two } = vscode.ViewColumn;
    const viewColumn = this.#panel?.viewColumn === One ? Two : One;
    const options = { ...focus, viewColumn, selection: new vscode.Range(start, start) };
    try {
      await vscode.window.showTextDocument(vscode.Uri.file(pathInWorkspace(file)), options);
    } catch {
      void vscode.window.showErrorMessage(`Could not open ${file}. Has it been moved?`);
    }
  }
}

function page(studio: URL, relay: string, ownSource: string): string {
  const quoted = (text: string) => `"${text.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`;
  const policy = `default-src 'none'; frame-src ${studio.origin}; script-src ${ownSource}; style-src 'unsafe-inline'`;
  return `<!doctype html>
<html lang="en">
<meta http-equiv="Content-Security-Policy" content=${quoted(policy)}>
<style>html, body, iframe { display: block; width: 100%; height: 100%; margin: 0; padding: 0; border: 0 }</style>
<iframe title="Studio" allow="clipboard-read; clipboard-write" data-studio=${quoted(studio.href)}></iframe>
<script src=${quoted(relay)}></script>
</html>`;
}
