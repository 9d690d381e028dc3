// The plain values of the `vscode` module, which refuse what the real ones refuse.

import { posix } from "node:path";

/** Reading a member that is not stood in for throws, so a test cannot pass by accident. */
export function strict<T extends object>(name: string, members: T): T {
  return new Proxy(members, {
    get(target, key) {
      if (key in target || typeof key === "symbol" || key === "then") return target[key as keyof T];
      throw new Error(`${name}.${key} is not stood in for`);
    },
  });
}

export class Disposable {
  constructor(readonly dispose: () => void) {}

  static from(...parts: { dispose(): unknown }[]): Disposable {
    return new Disposable(() => {
      for (const part of parts) part.dispose();
    });
  }
}

export class EventEmitter<T> {
  readonly listeners = new Set<(value: T) => unknown>();

  event = (listener: (value: T) => unknown): Disposable => {
    this.listeners.add(listener);
    return new Disposable(() => this.listeners.delete(listener));
  };

  fire(value: T): void {
    for (const listener of [...this.listeners]) listener(value);
  }

  dispose(): void {
    this.listeners.clear();
  }
}

export class Position {
  constructor(
    readonly line: number,
    readonly character: number,
  ) {
    if (!(line >= 0 && character >= 0)) throw new Error("Illegal argument: must be non-negative");
  }
}

export class Range {
  constructor(
    readonly start: Position,
    readonly end: Position,
  ) {}
}

export class Uri {
  private constructor(
    readonly scheme: string,
    readonly authority: string,
    readonly fsPath: string,
  ) {}

  static file(path: string): Uri {
    return new Uri("file", "", path);
  }

  static parse(text: string): Uri {
    const { protocol, host, pathname, search } = new URL(text);
    if (search) throw new Error("A Uri re-encodes its query");
    return new Uri(protocol.slice(0, -1), host, pathname);
  }

  static joinPath(base: Uri, ...parts: string[]): Uri {
    return new Uri(base.scheme, base.authority, posix.join(base.fsPath, ...parts));
  }

  toString(): string {
    return `${this.scheme}://${this.authority}${this.fsPath}`;
  }
}

export class McpStdioServerDefinition {
  constructor(
    readonly label: string,
    readonly command: string,
    readonly args: string[],
  ) {}
}

export const ViewColumn = strict("ViewColumn", { Beside: -2, One: 1, Two: 2 });
export const ColorThemeKind = strict("ColorThemeKind", {
  Light: 1,
  Dark: 2,
  HighContrast: 3,
  HighContrastLight: 4,
});
