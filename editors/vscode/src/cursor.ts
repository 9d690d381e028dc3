// Tells the studio which line the cursor is on. The server finds the JSX around it.

import * as vscode from "vscode";
import type { HostMessage } from "../../../web/src/embed/messages.ts";
import { realPath, setting } from "./workspace.ts";

const PAUSE_MS = 120;
const LANGUAGES = ["typescriptreact", "javascriptreact", "javascript"];

export function followCursor(send: (message: HostMessage) => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const report = (editor: vscode.TextEditor | undefined) => {
    // The focus has gone to the panel or a log, and the outline is still wanted.
    if (editor?.document.uri.scheme !== "file") return;
    clearTimeout(timer);
    timer = setTimeout(() => send(highlightFor(editor)), PAUSE_MS);
  };
  return vscode.Disposable.from(
    // A file that a selection opened has no focus; outlining its line would hide the selection.
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === vscode.window.activeTextEditor) report(textEditor);
    }),
    vscode.window.onDidChangeActiveTextEditor(report),
    { dispose: () => clearTimeout(timer) },
  );
}

function highlightFor({ document, selection }: vscode.TextEditor): HostMessage {
  // The lines of an unsaved file are not those that the app was built from.
  const applies =
    setting("highlightCursor") && LANGUAGES.includes(document.languageId) && !document.isDirty;
  if (!applies) return { type: "clearHighlight" };
  return {
    type: "highlight",
    file: realPath(document.uri.fsPath),
    line: selection.active.line + 1,
  };
}
