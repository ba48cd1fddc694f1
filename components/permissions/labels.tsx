import { Ban, Check, CircleHelp, Hand } from 'lucide-react';
import type { CallLocation, RunLabel } from '@/lib/features/permissions/types';
import type { Decision } from '@/lib/model/policy';
import type { Refuser } from '@/lib/model/step';
import { cx } from '../ui/cx';
import { Link } from '../ui/link';
import { ShortName } from '../ui/short-name';
import { runUrl } from '../ui/urls';
import { ModelName, Moment } from '../ui/viewer';

export const DECISION_LOOKS = {
  allow: { icon: Check, word: 'Allow', tone: 'text-good', fill: 'var(--color-good)' },
  ask: { icon: Hand, word: 'Ask', tone: 'text-warn', fill: 'var(--color-warn-fill)' },
  deny: { icon: Ban, word: 'Deny', tone: 'text-bad', fill: 'var(--color-bad-fill)' },
  unknown: { icon: CircleHelp, word: 'Unknown', tone: 'text-muted', fill: 'var(--color-quiet-fill)' },
};

export const REFUSER_TAGS: Record<Refuser, string> = {
  rule: 'rule',
  mode: 'mode',
  hook: 'hook',
  person: 'person',
  approval: 'no approval',
  unavailable: 'no such tool',
  unknown: 'cause unknown',
  settings: 'settings',
};

export function DecisionLabel({ decision, className }: { decision: Decision; className?: string }) {
  const { icon: Icon, word, tone } = DECISION_LOOKS[decision];
  return (
    <span
      className={cx('inline-flex shrink-0 items-center gap-1 align-top font-medium whitespace-nowrap', tone, className)}
    >
      <Icon aria-hidden className="size-3.5 shrink-0" />
      {word}
    </span>
  );
}

export function RuleText({ rule, className }: { rule: string; className?: string }) {
  return <code className={cx('text-xs wrap-anywhere', className)}>{rule}</code>;
}

/** A call, linked to its step. */
export function CallText({ call: { tool, text, runId, step } }: { call: CallLocation }) {
  return (
    <Link href={runUrl(runId, { step })} title={text || tool} className="link block truncate">
      <span className={text ? 'mr-1.5 text-muted' : undefined}>{tool}</span> <code className="text-xs">{text}</code>
    </Link>
  );
}

const SHORT_ID_LENGTH = 6;

/** Trials and repeated prompts share a title, so it comes with the run's labels or its time, and the start of its id. */
export function RunName({ run, step }: { run: RunLabel; step?: number }) {
  const labels = [
    run.case !== run.title && run.case,
    run.variant,
    run.case !== null && run.trial !== null && `trial ${run.trial}`,
  ].filter(Boolean);
  return (
    <span className="block min-w-0">
      <Link href={runUrl(run.id, { step })} className="link block font-medium">
        <ShortName name={run.title || run.id} />
      </Link>
      <span className="flex flex-wrap items-baseline gap-x-2.5 text-xs text-muted">
        {run.model && <ModelName model={run.model} />}
        {labels.length > 0 && <span className="truncate">{labels.join(' · ')}</span>}
        {run.case === null && run.startedAt && <Moment at={run.startedAt} />}
        <code title={run.id}>{run.id.slice(0, SHORT_ID_LENGTH)}</code>
      </span>
    </span>
  );
}
