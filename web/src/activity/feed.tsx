// A virtualised list that stays at its newest entry, unless the reader has scrolled up.
import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

const ROW_HEIGHT = 26;

interface FeedProps<Entry> {
  label: string;
  entries: Entry[];
  keyOf: (entry: Entry) => number;
  children: (entry: Entry) => ReactNode;
}

export function Feed<Entry>({ label, entries, keyOf, children }: FeedProps<Entry>) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => (entries[index] ? keyOf(entries[index]) : index),
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    useFlushSync: false,
  });
  const height = list.getTotalSize();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a full feed changes without growing
  useEffect(() => {
    if (following.current) scroller.current?.scrollTo({ top: height });
  }, [height, entries]);

  return (
    <div
      ref={scroller}
      role="log"
      aria-label={label}
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      className="@container h-full overflow-y-auto"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        if (scrollHeight - scrollTop - clientHeight < ROW_HEIGHT) following.current = true;
        else if (scrollTop < lastTop.current) following.current = false;
        lastTop.current = scrollTop;
      }}
    >
      <ol className="relative" style={{ height }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            style={{ top: start }}
            className="absolute inset-x-0 flex items-baseline gap-2.5 border-line/60 border-b px-3 py-1 leading-4.25"
          >
            {entries[index] && children(entries[index])}
          </li>
        ))}
      </ol>
    </div>
  );
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

export function Time({ ms }: { ms: number }) {
  return (
    <time className="@md:block hidden shrink-0 text-2xs text-muted tabular-nums">
      {clock.format(ms)}
    </time>
  );
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
