import * as Radix from "@radix-ui/react-dropdown-menu";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { ChoiceProps } from "./segmented";

/** A menu of exclusive options, opened by its child. */
export function ChoiceMenu<T extends string>(props: ChoiceProps<T> & { children: ReactNode }) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{props.children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="end"
          sideOffset={6}
          className="z-40 min-w-36 rounded-lg border bg-popover p-1 shadow-xl outline-none"
        >
          <Radix.RadioGroup aria-label={props.label} value={props.value}>
            {props.options.map(({ value, label, icon: Icon }) => (
              <Radix.RadioItem
                key={value}
                value={value}
                onSelect={() => props.onChange(value)}
                className="flex h-7 cursor-default items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-raised"
              >
                {Icon && <Icon className="text-muted" />}
                {label}
                <Radix.ItemIndicator className="ml-auto text-accent">
                  <Check />
                </Radix.ItemIndicator>
              </Radix.RadioItem>
            ))}
          </Radix.RadioGroup>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
