'use client';

import { Check, Copy, type LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { Button } from './button';

const CONFIRM_MS = 1200;

export function CopyButton({
  label,
  text,
  icon: Icon = Copy,
}: {
  label: string;
  text: string | (() => string);
  icon?: LucideIcon;
}) {
  const [isCopied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(typeof text === 'string' ? text : text());
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  }
  return (
    <Button look="ghost" label={isCopied ? 'Copied' : label} onClick={copy}>
      {isCopied ? <Check /> : <Icon />}
    </Button>
  );
}
