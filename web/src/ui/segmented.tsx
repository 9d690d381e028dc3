import * as Radix from "@radix-ui/react-toggle-group";
import type { LucideIcon } from "lucide-react";
import { cn } from "./cn";

export interface Option<T> {
  value: T;
  label: string;
  icon?: LucideIcon;
}

export interface ChoiceProps<T> {
  label: string;
  options: readonly Option<T>[];
  value: T | undefined;
  onChange: (value: T) => void;
}

export function Segmented<T extends string>(props: ChoiceProps<T> & { className?: string }) {
  return (
    <Radix.Root
      type="single"
      aria-label={props.label}
      value={props.value ?? ""}
      className={cn("flex shrink-0 rounded-lg bg-raised p-0.5", props.className)}
    >
      {props.options.map(({ value, label, icon: Icon }) => (
        <Radix.Item
          key={value}
          value={value}
          onClick={() => props.onChange(value)}
          className="flex h-6 flex-auto items-center justify-center gap-1.5 whitespace-nowrap rounded-md px-2 font-medium text-muted hover:text-ink aria-checked:bg-panel aria-checked:text-ink aria-checked:shadow-sm"
        >
          {Icon && <Icon />}
          {label}
        </Radix.Item>
      ))}
    </Radix.Root>
  );
}
