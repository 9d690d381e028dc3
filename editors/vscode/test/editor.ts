// An editor window with the extension active. It offers only what the manifest declares.

import { readFileSync } from "node:fs";
import { type Installed, load } from "./package.ts";
import * as values from "./values.ts";
import { Disposable, EventEmitter, Position, type Range, strict, Uri } from "./values.ts";
import type { WebviewHost } from "./webview.ts";

export interface WindowOptions {
  folder: string;
  env: Record<string, string>;
  settings: Record<string, unknown>;
  /** Cursor has its own way to register an MCP server. */
  flavour?: "code" | "cursor";
}

interface McpServer {
  command: string;
  args: string[];
}

interface ShowOptions {
  selection: Range;
  viewColumn: number;
  preserveFocus: boolean;
}

export class Editor {
  /** Lines and columns count from 1, as the editor shows them. */
  readonly opened: { file: string; line: number; column: number; preserveFocus: boolean }[] = [];
  readonly notices: string[] = [];
  /** By name. */
  readonly mcpServers = new Map<string, McpServer>();

  readonly #commands = new Map<string, () => Promise<void>>();
  readonly #subscriptions: Disposable[] = [];
  readonly #selection = new EventEmitter<object>();
  readonly #activeEditor = new EventEmitter<object>();
  readonly #theme = new EventEmitter<void>();
  readonly #configuration = new EventEmitter<object>();
  readonly #colours = { kind: values.ColorThemeKind.Dark };
  #active: object | undefined;

  constructor(
    private readonly installed: Installed,
    private readonly webviews: WebviewHost,
    private readonly options: WindowOptions,
  ) {
    const context = {
      subscriptions: this.#subscriptions,
      extensionUri: Uri.file(installed.folder),
    };
    load(installed, this.#module(), options.env).activate(strict("ExtensionContext", context));
  }

  /** Runs a command by its title in the Command Palette. */
  async run(title: string): Promise<void> {
    const listed = this.installed.manifest.contributes.commands.find((it) => it.title === title);
    const command = this.#commands.get(`${listed?.command}`);
    if (!command) throw new Error(`No command is registered for "${title}"`);
    await command();
  }

  putCursor(file: string, line: number, { isDirty = false } = {}): void {
    const document = strict("TextDocument", {
      uri: Uri.file(file),
      languageId: "typescriptreact",
      isDirty,
    });
    const selection = strict("Selection", { active: new Position(line - 1, 0) });
    this.#active = strict("TextEditor", { document, selection });
    this.#selection.fire({ textEditor: this.#active });
  }

  chooseTheme(name: keyof typeof values.ColorThemeKind): void {
    this.#colours.kind = values.ColorThemeKind[name];
    this.#theme.fire();
  }

  set(name: string, value: unknown): void {
    this.options.settings[name] = value;
    const affectsConfiguration = (asked: string) => asked === `agentSimulator.${name}`;
    this.#configuration.fire({ affectsConfiguration });
  }

  /** Deactivates the extension, and gives the number of listeners that it left behind. */
  close(): number {
    Disposable.from(...this.#subscriptions.splice(0)).dispose();
    const emitters = [this.#selection, this.#activeEditor, this.#theme, this.#configuration];
    return emitters.reduce((sum, { listeners }) => sum + listeners.size, this.#commands.size);
  }

  #module(): object {
    const { strict: _, ...classes } = values;
    const isCursor = this.options.flavour === "cursor";
    return {
      ...classes,
      commands: strict("commands", {
        registerCommand: (id: string, run: () => Promise<void>) => {
          if (this.#commands.has(id)) throw new Error(`command '${id}' already exists`);
          this.#commands.set(id, run);
          return new Disposable(() => this.#commands.delete(id));
        },
      }),
      env: strict("env", { asExternalUri: async (uri: Uri) => uri }),
      window: this.#window(),
      workspace: this.#workspace(),
      ...(isCursor ? { cursor: { mcp: this.#cursorMcp() } } : { lm: this.#codeMcp() }),
    };
  }

  #window(): object {
    const notify = async (text: string) => void this.notices.push(text);
    const active = () => this.#active;
    return strict("window", {
      get activeTextEditor() {
        return active();
      },
      activeColorTheme: this.#colours,
      onDidChangeActiveColorTheme: this.#theme.event,
      onDidChangeActiveTextEditor: this.#activeEditor.event,
      onDidChangeTextEditorSelection: this.#selection.event,
      createOutputChannel: () =>
        strict("OutputChannel", { append() {}, appendLine() {}, dispose() {} }),
      createWebviewPanel: this.webviews.createPanel,
      showErrorMessage: notify,
      showInformationMessage: notify,
      showTextDocument: async ({ fsPath: file }: Uri, options: ShowOptions) => {
        readFileSync(file);
        const { selection, viewColumn, preserveFocus } = options;
        if (viewColumn === values.ViewColumn.Two) throw new Error("It would cover the panel");
        const { line, character } = selection.start;
        this.opened.push({ file, line: line + 1, column: character + 1, preserveFocus });
      },
    });
  }

  #workspace(): object {
    const folder = { uri: Uri.file(this.options.folder) };
    const declared: Record<string, { default: unknown }> =
      this.installed.manifest.contributes.configuration.properties;
    return strict("workspace", {
      workspaceFolders: [folder],
      getWorkspaceFolder: ({ fsPath }: Uri) =>
        [folder].find(({ uri }) => fsPath.startsWith(uri.fsPath)),
      onDidChangeConfiguration: this.#configuration.event,
      getConfiguration: (section: string) => ({
        get: (name: string) => {
          const setting = declared[`${section}.${name}`];
          if (!setting) throw new Error(`${section}.${name} is not in the manifest`);
          return this.options.settings[name] ?? setting.default;
        },
      }),
    });
  }

  #codeMcp(): object {
    interface Provider {
      onDidChangeMcpServerDefinitions: EventEmitter<void>["event"];
      provideMcpServerDefinitions(): values.McpStdioServerDefinition[];
    }
    const declared = this.installed.manifest.contributes.mcpServerDefinitionProviders;
    return strict("lm", {
      registerMcpServerDefinitionProvider: (id: string, provider: Provider) => {
        if (!declared.some((it) => it.id === id)) throw new Error(`${id} is not in the manifest`);
        const ask = () => {
          this.mcpServers.clear();
          for (const it of provider.provideMcpServerDefinitions())
            this.mcpServers.set(it.label, it);
        };
        ask();
        return provider.onDidChangeMcpServerDefinitions(ask);
      },
    });
  }

  #cursorMcp(): object {
    const servers = this.mcpServers;
    return strict("cursor.mcp", {
      registerServer: (it: { name: string; server: McpServer }) => servers.set(it.name, it.server),
      unregisterServer: (name: string) => servers.delete(name),
    });
  }
}
