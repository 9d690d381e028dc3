// Metro's registry of the running bundle's modules.

export interface Module {
  /** Its path, in a development bundle. */
  verboseName?: string;
  dependencyMap?: Record<string, unknown>;
  isInitialized: boolean;
  factory?: (...values: unknown[]) => void;
  publicModule: { exports: Record<string, unknown> };
}

const LISTED = 5;
const ENDING = /(\.(web|native|ios|android))?\.[cm]?[jt]sx?$/;

/**
 * Expo's runtime does not give the registry out. Every runtime's `define` asks it whether a module
 * is known, and does nothing if it is, so that question is caught and answered with yes.
 */
export function registry(): Map<unknown, Module> | undefined {
  const define = Reflect.get(
    globalThis,
    `${Reflect.get(globalThis, "__METRO_GLOBAL_PREFIX__") ?? ""}__d`,
  );
  if (typeof define !== "function" || !Reflect.has(globalThis, "__r")) return undefined;
  const { has } = Map.prototype;
  let found: Map<unknown, Module> | undefined;
  Map.prototype.has = function (this: Map<unknown, Module>) {
    found = this;
    return true;
  };
  try {
    define(() => {}, -1, []);
  } finally {
    Map.prototype.has = has;
  }
  return found;
}

/** The exports of a file, named by the end of its path, or of a package. */
export function exportsOf(path: unknown): unknown {
  const modules = Array.from(registry() ?? []).filter(([, module]) => module.verboseName);
  if (modules.length === 0) throw new Error("module() needs a development bundle from Metro");
  const wanted = `/${String(path).replace(/^(\.|@|~)?\//, "")}`;
  const pathOf = (module: Module) => `/${module.verboseName?.replace(/^(\.\.\/)+/, "")}`;
  const own = modules.filter(([, module]) => !pathOf(module).includes("/node_modules/"));
  const endsLike = (among: typeof modules) =>
    among.filter(([, module]) => {
      const file = pathOf(module);
      const isAbsolute = String(path).startsWith("/") && wanted.endsWith(file);
      const bare = file.replace(ENDING, "");
      return (
        isAbsolute || [file, bare, bare.replace(/\/index$/, "")].some((it) => it.endsWith(wanted))
      );
    });
  const entry = entryOf(`/node_modules${wanted}/`, modules, pathOf);
  const found = [endsLike(own), entry, endsLike(modules)].find((it) => it.length > 0) ?? [];
  const exact = found.filter(([, module]) => pathOf(module) === wanted);
  const [only, ...others] = exact.length > 0 ? exact : found;
  if (only && others.length === 0) return Reflect.get(globalThis, "__r")(only[0]);

  const names = (among: typeof modules) =>
    among
      .slice(0, LISTED)
      .map(([, module]) => module.verboseName)
      .join(", ");
  if (only) throw new Error(`several modules end like ${path}: ${names(found)}`);
  const stem = wanted.replace(ENDING, "").split("/").pop()?.toLowerCase() ?? "";
  const near = names(own.filter(([, module]) => pathOf(module).toLowerCase().includes(stem)));
  throw new Error(`the running app has no module ${path}${near && `; it has ${near}`}`);
}

/** The module of a package that most modules outside it import. */
function entryOf(
  folder: string,
  modules: [unknown, Module][],
  pathOf: (module: Module) => string,
): [unknown, Module][] {
  const inside = modules.filter(([, module]) => pathOf(module).includes(folder));
  const imports = new Map(inside.map(([id]) => [id, 0]));
  for (const [id, { dependencyMap }] of modules) {
    if (imports.has(id)) continue;
    for (const imported of Object.values(dependencyMap ?? {})) {
      const count = imports.get(imported);
      if (count !== undefined) imports.set(imported, count + 1);
    }
  }
  return inside.sort(([a], [b]) => (imports.get(b) ?? 0) - (imports.get(a) ?? 0)).slice(0, 1);
}
