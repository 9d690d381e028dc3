// The accessibility tree or the React tree, as the screen is now.
import { Atom, Package, ScanEye, Search, SearchX, Smartphone } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useTopic } from "@/link/watch";
import { NoReactApp } from "@/properties/no-react-app";
import { useDevice } from "@/state/device";
import { sentence } from "@/state/notice";
import { useSelection } from "@/state/selection";
import { changeSettings, useSettings } from "@/state/settings";
import { type Tree, useTrees } from "@/state/trees";
import { IconButton } from "@/ui/button";
import { Empty } from "@/ui/empty";
import { Input } from "@/ui/input";
import { Prose } from "@/ui/prose";
import { Segmented } from "@/ui/segmented";
import { ancestorKeys, componentKey } from "./layer";
import { LayerTree } from "./layer-tree";
import { listRows } from "./rows";

const TREES = [
  { value: "accessibility", label: "Accessibility", icon: ScanEye },
  { value: "react", label: "React", icon: Atom },
] as const;

export function LayersPanel() {
  const which = useSettings(({ tree }) => tree);
  const showLibrary = useSettings((settings) => settings.showLibrary);
  const isReact = which === "react";
  const tree = useTrees((trees) => (isReact ? trees.components : trees.elements));
  const device = useDevice();
  const [query, setQuery] = useState("");
  useTopic("elements");
  useTopic("components", isReact);

  function content() {
    if (!device) return <Empty icon={Smartphone} title="No device" />;
    if (isReact && !device.react.connected) return <NoReactApp status={device.react} />;
    if (!tree) return <Empty title="Reading the screen…" />;
    if (tree.problem) {
      return (
        <Empty icon={ScanEye} title={sentence(tree.problem.message)}>
          <Prose>{tree.problem.nextStep}</Prose>
        </Empty>
      );
    }
    return <Listing key={which} tree={tree} query={query} isReact={isReact} />;
  }

  return (
    <section aria-label="Layers" className="flex h-full flex-col">
      <div className="@container shrink-0 border-b p-2">
        <div className="flex @sm:flex-row flex-col gap-2">
          <Segmented
            label="Tree"
            options={TREES}
            value={which}
            onChange={(chosen) => changeSettings({ tree: chosen })}
          />
          <div className="flex flex-1 gap-1">
            <Input
              type="search"
              icon={Search}
              label="Search layers"
              value={query}
              onChange={(event) => setQuery(event.target.value)}
            />
            {isReact && (
              <IconButton
                icon={Package}
                label="Show library components"
                aria-pressed={showLibrary}
                className="aria-pressed:bg-chosen aria-pressed:text-accent"
                onClick={() => changeSettings({ showLibrary: !showLibrary })}
              />
            )}
          </div>
        </div>
      </div>
      <div className="min-h-0 flex-1">{content()}</div>
    </section>
  );
}

interface ListingProps {
  tree: Tree<unknown>;
  query: string;
  isReact: boolean;
}

const NONE: ReadonlySet<string> = new Set();

function Listing({ tree: { layers }, query, isReact }: ListingProps) {
  const showLibrary = useSettings((settings) => settings.showLibrary);
  const pin = useSelection((selection) => selection.pin);
  const componentId = pin?.componentId;
  const selectedKey = isReact ? componentKey(componentId ?? -1) : pin?.element?.key;

  // Each search has its own folding, so that matches are never hidden and none is lost after it.
  const [folding, setFolding] = useState<ReadonlyMap<string, ReadonlySet<string>>>(new Map());
  const collapsed = folding.get(query) ?? NONE;
  const fold = (keys: Iterable<string>) =>
    setFolding(new Map([["", folding.get("") ?? NONE]]).set(query, new Set(keys)));

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new pick opens its ancestors
  useEffect(() => {
    if (!selectedKey || collapsed.size === 0) return;
    const ancestors = new Set(ancestorKeys(layers, selectedKey));
    fold([...collapsed].filter((key) => !ancestors.has(key)));
  }, [pin?.layer, selectedKey]);

  const rows = useMemo(
    () => listRows(layers, { query, collapsed, showLibrary }),
    [layers, query, collapsed, showLibrary],
  );
  if (rows.length === 0) {
    return <Empty icon={SearchX} title={query ? "No layer matches" : "Nothing on the screen"} />;
  }
  return (
    <LayerTree
      label={isReact ? "React components" : "Accessibility elements"}
      rows={rows}
      isReact={isReact}
      selectedKey={selectedKey}
      onToggle={(key) =>
        fold(collapsed.has(key) ? [...collapsed].filter((it) => it !== key) : [...collapsed, key])
      }
    />
  );
}
