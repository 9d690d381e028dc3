// Offers the device to the editor's agent. `agent-simulator mcp` joins a running server by itself,
// so the agent and the panel share one device.

import * as vscode from "vscode";
import { findProgram, projectFolder } from "./workspace.ts";

const NAME = "agent-simulator";

/** Cursor has this in place of VS Code's providers. */
interface CursorMcp {
  registerServer(config: {
    name: string;
    server: { command: string; args: string[]; env: Record<string, string> };
  }): void;
  unregisterServer(name: string): void;
}

export function registerMcpServer(): vscode.Disposable {
  const cursor = (vscode as { cursor?: { mcp?: CursorMcp } }).cursor?.mcp;
  return cursor ? registerWithCursor(cursor) : registerWithCode();
}

function registerWithCode(): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    vscode.lm.registerMcpServerDefinitionProvider("agentSimulator.mcp", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions() {
        const program = findProgram();
        return program ? [new vscode.McpStdioServerDefinition(NAME, program, mcpArguments())] : [];
      },
    }),
    onProgramChange(() => changed.fire()),
    changed,
  );
}

function registerWithCursor(cursor: CursorMcp): vscode.Disposable {
  const register = () => {
    const command = findProgram();
    if (command)
      cursor.registerServer({ name: NAME, server: { command, args: mcpArguments(), env: {} } });
  };
  register();
  return vscode.Disposable.from(
    onProgramChange(() => {
      cursor.unregisterServer(NAME);
      register();
    }),
    { dispose: () => cursor.unregisterServer(NAME) },
  );
}

function mcpArguments(): string[] {
  const project = projectFolder();
  return project ? ["mcp", "--project", project] : ["mcp"];
}

function onProgramChange(react: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("agentSimulator.path")) react();
  });
}
