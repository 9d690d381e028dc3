import { Check, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { attempt } from "@/state/notice";
import { Button } from "./button";

const CONFIRM_MS = 1500;

interface CopyButtonProps {
  icon: LucideIcon;
  hint: string;
  text: () => string;
  children: string;
}

export function CopyButton({ icon: Icon, hint, text, children }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    if (!window.isSecureContext) {
      throw new Error("Browsers allow copying only on localhost or over HTTPS");
    }
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  };
  return (
    <Button variant="outline" hint={hint} className="flex-auto" onClick={() => attempt(copy)}>
      {copied ? <Check className="text-good" /> : <Icon className="text-muted" />}
      {children}
    </Button>
  );
}
