'use client';

import { ChevronRight, FileDiff, FileText, SquareTerminal, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { isFirstOfKind, labelArtifact } from '@/lib/features/runs/evidence/artifacts';
import { describeCheckCounts } from '@/lib/features/runs/evidence/checks';
import { countChecks, type EvidenceView } from '@/lib/features/runs/evidence/types';
import { plural } from '@/lib/util/numbers';
import { LongText } from '../run/body/long-text';
import { Button } from '../ui/button';
import { cx } from '../ui/cx';
import { useHotkeys } from '../ui/use-hotkeys';
import { rememberInUrl, useView } from '../ui/use-view';
import { ArtifactSheet } from './artifact-sheet';
import { ChecksTable } from './checks-table';

const ICONS = { verifier: SquareTerminal, patch: FileDiff, exception: TriangleAlert, log: FileText };

interface PanelProps {
  evidence: EvidenceView;
  hasPassed: boolean;
  /** Tells it apart on a page that has several. */
  label?: string;
  /** Set on a run's page, where it is the only panel: it handles hotkeys, and leaves room for the steps. */
  inRun?: {
    onChoose(step: string): void;
    sought: string;
    /** The artifacts that contain the search text. */
    holders: string[];
  };
}

export function EvidencePanel({ evidence, hasPassed, label: title = 'Evidence', inRun }: PanelProps) {
  const { resultId, groups, artifacts, expected } = evidence;
  const [isOpen, setOpen] = useState(!hasPassed && groups.held.total < countChecks(evidence));
  const { search } = useView();
  const isMeant = inRun || search.get('result') === resultId;
  const shown = isMeant && artifacts.find(({ name }) => name === search.get('artifact'));
  const open = (name: string | null) => rememberInUrl({ result: name && !inRun ? resultId : null, artifact: name });
  const openKind = (wanted: string) => () => open(artifacts.find(({ kind }) => kind === wanted)?.name ?? null);
  useHotkeys(inRun ? { c: () => setOpen(!isOpen), v: openKind('verifier'), p: openKind('patch') } : {});

  const hasChecks = countChecks(evidence) > 0;
  if (!hasChecks && artifacts.length === 0 && expected === null) return null;
  const holds = (name: string) => inRun?.holders.includes(name) ?? false;
  const chief = artifacts.filter((one) => isFirstOfKind(one, artifacts) || holds(one.name));
  const buttons = artifacts.length - chief.length > 1 ? chief : artifacts;
  const other = artifacts.find((one) => !buttons.includes(one));
  return (
    <section aria-label={title} className={cx(inRun && 'shrink-0 border-b px-5')}>
      <div className="flex flex-wrap items-center gap-x-1 py-1 empty:hidden">
        {hasChecks && (
          <h2 className="mr-auto font-semibold">
            <button
              type="button"
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
              className="group flex h-7 items-center gap-1.5 rounded pr-2 tabular-nums"
            >
              <ChevronRight aria-hidden className="size-3.5 text-muted group-aria-expanded:rotate-90" />
              {describeCheckCounts(evidence)}
            </button>
          </h2>
        )}
        {artifacts.length > 0 && (
          <div className="-mx-2.5 flex flex-wrap">
            {buttons.map((artifact) => {
              const Icon = ICONS[artifact.kind];
              const label = labelArtifact(artifact, artifacts);
              return (
                <Button key={artifact.name} look="ghost" title={artifact.name} onClick={() => open(artifact.name)}>
                  <Icon aria-hidden /> {holds(artifact.name) ? <mark>{label}</mark> : label}
                </Button>
              );
            })}
            {other && (
              <Button look="ghost" onClick={() => open(other.name)}>
                {plural(artifacts.length - buttons.length, buttons.length ? 'more file' : 'file')}
              </Button>
            )}
          </div>
        )}
      </div>
      <div className={cx(inRun && '-mx-5 relative max-h-[var(--checks-height,25dvh)] overflow-y-auto px-5')}>
        {hasChecks && isOpen && <ChecksTable evidence={evidence} onChoose={inRun?.onChoose} />}
        {expected !== null && (isOpen || !hasChecks) && (
          <dl className={cx('flex gap-3 py-1.5 text-xs leading-5', hasChecks && 'border-t')}>
            <dt className="shrink-0 text-muted">Expected answer</dt>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
            <dd tabIndex={0} className="max-h-20 min-w-0 overflow-y-auto font-mono whitespace-pre-wrap wrap-anywhere">
              <LongText text={expected}>{(text) => text}</LongText>
            </dd>
          </dl>
        )}
      </div>
      {shown && (
        <ArtifactSheet
          evidence={evidence}
          artifact={shown}
          sought={inRun && holds(shown.name) ? inRun.sought : ''}
          onOpen={open}
        />
      )}
    </section>
  );
}
