'use client';

import copyToClipboard from 'copy-to-clipboard';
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
    // Browsers withhold their clipboard API from a page that came over plain HTTP.
    setCopied(await copyToClipboard(typeof text === 'string' ? text : text()));
    setTimeout(() => setCopied(false), CONFIRM_MS);
  }
  return (
    <Button look="ghost" label={isCopied ? 'Copied' : label} onClick={copy}>
      {isCopied ? <Check /> : <Icon />}
    </Button>
  );
}
