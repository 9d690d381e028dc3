import { Check, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { attempt } from "@/state/notice";
import { Button } from "./button";

const CONFIRM_MS = 1500;

interface CopyButtonProps {
  icon: LucideIcon;
  hint: string;
  text: () => string | Promise<string>;
  children: string;
}

export function CopyButton({ icon: Icon, hint, text, children }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    if (!window.isSecureContext) {
      throw new Error("Browsers allow copying only on localhost or over HTTPS");
    }
    // Safari lets only the click itself write, so the clipboard is given a promise of the text.
    const blob = Promise.resolve(text()).then((it) => new Blob([it], { type: "text/plain" }));
    await Promise.all([
      blob,
      navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]),
    ]);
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
