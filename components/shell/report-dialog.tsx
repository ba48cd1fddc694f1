'use client';

import type { ReactNode } from 'react';
import { MAX_SUMMARY_LENGTH, type ReportOutline, SECTION_NAMES } from '@/lib/features/sharing/report/choices';
import { formatCount } from '@/lib/util/numbers';
import { request, useAction, useFetched } from '../ui/api';
import { Button } from '../ui/button';
import { Field, FormDialog } from '../ui/dialog';
import { download } from '../ui/download';
import { Sentence } from '../ui/sentence';
import { type Query, url } from '../ui/urls';
import { useDraft } from '../ui/use-draft';

export const getReportKey = (filter: Query['filter']): string => `words of report on ${filter}`;

/** A list of choices that was never touched. */
const AS_OFFERED = '*';

interface ChecklistProps {
  title: string;
  items: { id: string; label: ReactNode }[];
  ticked: string[];
  /** How many there are, with those that are not listed. */
  total?: number;
  className: string;
  onChange(ticked: string[]): void;
}

function Checklist({ title, items, ticked, total = items.length, className, onChange }: ChecklistProps) {
  if (items.length === 0) return null;
  const isAll = ticked.length === items.length;
  return (
    <fieldset aria-label={title} className="min-w-0">
      <div className="flex items-center justify-between text-xs text-muted">
        <span className="font-medium">
          {title}, {formatCount(ticked.length)} of {formatCount(total)}
        </span>
        <Button look="ghost" className="-mr-2.5" onClick={() => onChange(isAll ? [] : items.map(({ id }) => id))}>
          {isAll ? 'None' : 'All'}
        </Button>
      </div>
      <div className={`rounded-md border px-2.5 py-1.5 ${className}`}>
        {items.map(({ id, label }) => (
          <label key={id} className="flex min-w-0 items-start gap-2 py-0.5 wrap-anywhere">
            <input
              type="checkbox"
              className="mt-[3px] shrink-0 accent-accent"
              checked={ticked.includes(id)}
              onChange={({ target }) => onChange(target.checked ? [...ticked, id] : ticked.filter((one) => one !== id))}
            />
            {label}
          </label>
        ))}
        {total > items.length && <p className="py-0.5 text-muted">Narrow the filter to see the others.</p>}
      </div>
    </fieldset>
  );
}

/** What is typed outlasts the download too, since a report is often made again. Each filter has its own. */
export function ReportDialog({ query, scope, onClose }: { query: Query; scope: ReactNode; onClose(): void }) {
  const { filter, tz } = query;
  const choices = useDraft(`report of ${filter}`, { section: AS_OFFERED, group: AS_OFFERED, note: AS_OFFERED });
  const words = useDraft(getReportKey(filter), { title: '', summary: '' });
  const outline = useFetched<ReportOutline>(url('/api/ui/report', { filter, tz }));
  const { sections = [], groups = [], notes = [], totals } = outline.data ?? {};
  const { run, isBusy, error } = useAction();

  function bind(name: keyof typeof choices.values, ids: string[], offered: string[]) {
    const kept = choices.values[name];
    const ticked = kept === AS_OFFERED ? offered : ids.filter((id) => kept.split(' ').includes(id));
    return { ticked, onChange: (now: string[]) => choices.set(name, now.join(' ')) };
  }
  const toIds = (items: { id: string }[]) => items.map(({ id }) => id);
  const lists = {
    section: bind('section', sections, sections),
    group: bind('group', toIds(groups), toIds(groups.filter(({ isPicked }) => isPicked))),
    note: bind('note', toIds(notes), []),
  };

  const save = () =>
    run(async () => {
      const chosen = (['section', 'group', 'note'] as const)
        .filter((name) => choices.values[name] !== AS_OFFERED)
        .map((name) => [name, lists[name].ticked]);
      const body = JSON.stringify({ ...words.values, ...Object.fromEntries(chosen) });
      const headers = { 'content-type': 'application/json' };
      const { html } = await request<{ html: string }>(url('/api/ui/report', query), { method: 'POST', headers, body });
      download('spoor-report.html', 'text/html', html);
      onClose();
    });

  return (
    <FormDialog
      title="Write a report"
      description={<>{scope} What you type stays in this browser until you delete it.</>}
      submit="Download"
      isBusy={isBusy || !outline.data}
      error={error ?? outline.error}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Title">
        <input {...words.bind('title')} placeholder="Agent test report" maxLength={200} className="field" />
      </Field>
      <Field label="Your summary">
        <textarea
          {...words.bind('summary')}
          rows={5}
          maxLength={MAX_SUMMARY_LENGTH}
          placeholder="What you found, and what should happen next. Start a line with “- ” for a list."
          className="field h-auto shrink-0 py-1.5"
        />
      </Field>
      {!outline.data && !outline.error && <p className="text-muted">Loading the findings…</p>}
      <Checklist
        title="Sections"
        items={sections.map((id) => ({ id, label: SECTION_NAMES[id] }))}
        className="grid sm:grid-cols-3"
        {...lists.section}
      />
      {lists.section.ticked.includes('failures') && (
        <Checklist
          title="Groups to show with an example"
          items={groups.map(({ id, name, count }) => ({
            id,
            label: (
              <>
                <span className="line-clamp-2 flex-1">
                  <Sentence text={name} />
                </span>
                <span className="shrink-0 text-muted tabular-nums">{formatCount(count)}</span>
              </>
            ),
          }))}
          total={totals?.groups}
          className="max-h-44 overflow-y-auto"
          {...lists.group}
        />
      )}
      <Checklist
        title="Notes"
        items={notes.map(({ id, title, text, author }) => ({
          id,
          label: (
            <span className="line-clamp-2">
              {text} <span className="text-xs text-muted">{[title, author].filter(Boolean).join(' · ')}</span>
            </span>
          ),
        }))}
        total={totals?.notes}
        className="max-h-44 overflow-y-auto"
        {...lists.note}
      />
    </FormDialog>
  );
}
