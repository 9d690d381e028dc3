// The extension's entry. It starts no program until the user opens the studio or an agent asks.

import * as vscode from "vscode";
import { registerMcpServer } from "./mcp.ts";
import { StudioPanel } from "./panel.ts";
import { ServerLink } from "./server.ts";

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Agent Simulator");
  const server = new ServerLink(log);
  const panel = new StudioPanel(context.extensionUri, log);

  async function open(): Promise<void> {
    try {
      await panel.show(await server.connect());
    } catch (problem) {
      void vscode.window.showErrorMessage(
        problem instanceof Error ? problem.message : `${problem}`,
      );
    }
  }

  async function stop(): Promise<void> {
    panel.dispose();
    if (!(await server.stop())) {
      void vscode.window.showInformationMessage(
        "This window has started no server. Stop one that runs in a terminal with Ctrl-C.",
      );
    }
  }

  context.subscriptions.push(
    vscode.commands.registerCommand("agentSimulator.open", open),
    vscode.commands.registerCommand("agentSimulator.stop", stop),
    registerMcpServer(),
    panel,
    server,
    log,
  );
}
