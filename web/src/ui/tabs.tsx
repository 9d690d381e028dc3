import * as Radix from "@radix-ui/react-tabs";
import type { ReactNode } from "react";
import type { Option } from "./segmented";

interface TabsProps<T> {
  label: string;
  tabs: readonly (Option<T> & { content: ReactNode; badge?: ReactNode })[];
  value: T;
  onChange: (value: T) => void;
  /** Controls at the end of the strip. */
  children?: ReactNode;
}

export function Tabs<T extends string>({ label, tabs, value, onChange, children }: TabsProps<T>) {
  return (
    <Radix.Root
      value={value}
      onValueChange={(chosen) => onChange(chosen as T)}
      className="flex h-full min-h-0 flex-col"
    >
      <div className="flex h-9 shrink-0 items-center gap-1 border-b px-1.5">
        <Radix.List aria-label={label} className="mr-auto flex h-full min-w-0 overflow-x-auto">
          {tabs.map((tab) => (
            <Radix.Trigger
              key={tab.value}
              value={tab.value}
              className="flex items-center gap-1.5 px-2 font-medium text-muted hover:text-ink aria-selected:text-ink aria-selected:shadow-[inset_0_-2px_var(--color-brand)]"
            >
              {tab.label}
              {tab.badge}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {children}
      </div>
      {tabs.map((tab) => (
        <Radix.Content key={tab.value} value={tab.value} tabIndex={-1} className="min-h-0 flex-1">
          {tab.content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
