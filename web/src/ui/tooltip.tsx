import * as Radix from "@radix-ui/react-tooltip";
import type { ReactNode } from "react";
import { Kbd } from "./kbd";
import { Prose } from "./prose";

export const TooltipProvider = Radix.Provider;

interface TooltipProps {
  title?: string;
  shortcut?: string;
  detail?: string | null;
  children: ReactNode;
}

export function Tooltip({ title, shortcut, detail, children }: TooltipProps) {
  return (
    <Radix.Root>
      <Radix.Trigger
        asChild
        // A menu closed with the mouse hands focus back, which is no request for a hint.
        onFocus={(event) => event.target.matches(":focus-visible") || event.preventDefault()}
      >
        {children}
      </Radix.Trigger>
      {(title || detail) && (
        <Radix.Portal>
          <Radix.Content
            sideOffset={6}
            collisionPadding={8}
            className="z-50 max-w-72 rounded-md border bg-popover px-2.5 py-1.5 shadow-lg"
          >
            <div className="flex items-center justify-between gap-3 font-medium">
              {title}
              {shortcut && <Kbd>{shortcut}</Kbd>}
            </div>
            {detail && (
              <p className="wrap-anywhere text-muted">
                <Prose>{detail}</Prose>
              </p>
            )}
          </Radix.Content>
        </Radix.Portal>
      )}
    </Radix.Root>
  );
}
