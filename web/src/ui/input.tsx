import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { cn } from "./cn";

interface InputProps extends ComponentProps<"input"> {
  label: string;
  icon: LucideIcon;
}

export function Input({ label, icon: Icon, className, ...props }: InputProps) {
  return (
    <div className={cn("relative min-w-0 flex-1", className)}>
      <Icon className="pointer-events-none absolute top-1.75 left-2 text-muted" />
      <input
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        autoComplete="off"
        className="h-7 w-full rounded-md bg-raised pr-2 pl-7 placeholder:text-muted"
        {...props}
      />
    </div>
  );
}
