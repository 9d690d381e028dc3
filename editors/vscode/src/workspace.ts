// The user's settings and folder, and the program that goes with them.

import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import * as vscode from "vscode";

const PROGRAM = "agent-simulator";

interface Settings {
  path: string;
  serverArguments: string[];
  openOnSelect: boolean;
  highlightCursor: boolean;
}

/** Every setting has its default in package.json. */
export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return vscode.workspace.getConfiguration("agentSimulator").get(name) as Settings[Name];
}

/** The folder of the file being edited, else the window's first. */
export function projectFolder(): string | undefined {
  const edited = vscode.window.activeTextEditor?.document.uri;
  const folder = edited && vscode.workspace.getWorkspaceFolder(edited);
  return (folder ?? vscode.workspace.workspaceFolders?.[0])?.uri.fsPath;
}

/** An editor started from the Dock may have a bare `PATH`, so the usual folders are tried too. */
export function findProgram(): string | undefined {
  const home = process.env.HOME ?? "/";
  const project = projectFolder();
  const chosen = setting("path").replace(/^~(?=\/)/, home);
  if (chosen.includes("/")) return [resolve(project ?? home, chosen)].find(isRunnable);
  const folders = [
    ...(project ? ancestry(project).map((folder) => join(folder, "node_modules/.bin")) : []),
    ...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute),
    join(home, ".cargo/bin"),
    "/opt/homebrew/bin",
    "/usr/local/bin",
  ];
  return folders.map((folder) => join(folder, chosen || PROGRAM)).find(isRunnable);
}

export function requireProgram(): string {
  const program = findProgram();
  if (program) return program;
  throw new Error(
    `Could not find ${setting("path") || PROGRAM}. Install it, or set agentSimulator.path to it.`,
  );
}

/** The server knows files by their real paths. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** The name under which the editor knows a real path, so that no second tab opens for it. */
export function pathInWorkspace(file: string): string {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const folder = folders.find((folder) => isWithin(realPath(folder), file));
  return folder ? join(folder, relative(realPath(folder), file)) : file;
}

export function isWithin(folder: string, path: string): boolean {
  return relative(folder, path).split(sep)[0] !== "..";
}

function ancestry(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestry(dirname(folder))];
}

function isRunnable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
