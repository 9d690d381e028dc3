// An unavailable button stays focusable, so that its reason can be read.
import { cva, type VariantProps } from "class-variance-authority";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "./cn";
import { Tooltip } from "./tooltip";

const styles = cva(
  "inline-flex h-7 shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md px-2 font-medium aria-disabled:cursor-not-allowed aria-disabled:opacity-40",
  {
    variants: {
      variant: {
        ghost:
          "text-muted not-aria-disabled:hover:bg-raised not-aria-disabled:hover:text-ink aria-expanded:bg-raised aria-pressed:text-ink",
        outline: "border not-aria-disabled:hover:bg-raised aria-expanded:bg-raised",
        solid: "bg-brand text-white not-aria-disabled:hover:brightness-95",
      },
    },
    defaultVariants: { variant: "ghost" },
  },
);

export interface ButtonProps extends ComponentProps<"button">, VariantProps<typeof styles> {
  hint?: string;
  shortcut?: string;
  /** Why it cannot be used at the moment. */
  unavailable?: string | null;
  /** A double click is one click, since the first may change what the button does. */
  once?: boolean;
}

export function Button({ variant, hint, shortcut, unavailable, once, ...props }: ButtonProps) {
  return (
    <Tooltip title={hint} shortcut={shortcut} detail={unavailable}>
      <button
        type="button"
        {...props}
        aria-disabled={unavailable ? true : undefined}
        aria-description={unavailable ?? undefined}
        className={cn(styles({ variant }), props.className)}
        onClick={(event) => {
          if (unavailable || (once && event.detail > 1)) event.preventDefault();
          else props.onClick?.(event);
        }}
      />
    </Tooltip>
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className, ...props }: IconButtonProps) {
  return (
    <Button aria-label={label} hint={label} className={cn("w-7 px-0", className)} {...props}>
      <Icon className="size-4" />
    </Button>
  );
}
