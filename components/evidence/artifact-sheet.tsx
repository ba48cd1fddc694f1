'use client';

import { Dialog } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import { useMemo, useRef, useState } from 'react';
import { labelArtifact, readPatch, splitLines } from '@/lib/features/runs/evidence/artifacts';
import type { ArtifactText, ArtifactView, EvidenceView } from '@/lib/features/runs/evidence/types';
import { findInLines } from '@/lib/features/runs/find';
import { plural } from '@/lib/util/numbers';
import { stripAnsi } from '@/lib/util/text';
import { SoughtContext } from '../run/find/excerpts';
import { FindField } from '../run/find-field';
import { useFetched } from '../ui/api';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { PanelNote } from '../ui/page';
import { ErrorLine } from '../ui/states';
import { url } from '../ui/urls';
import { ArtifactLines, type ShownLine } from './artifact-lines';

interface SheetProps {
  evidence: EvidenceView;
  artifact: ArtifactView;
  /** What is being looked for in the run, if this artifact holds it. */
  sought: string;
  onOpen(name: string | null): void;
}

const listLines = ({ kind, text }: ArtifactText): ShownLine[] =>
  kind === 'patch' ? readPatch(text) : splitLines(text).map((line) => ({ kind: 'output', text: line }));

export function ArtifactSheet({ evidence, artifact, sought: soughtInRun, onOpen }: SheetProps) {
  const { resultId, artifacts } = evidence;
  const { name } = artifact;
  const { data, error } = useFetched<ArtifactText>(url(`/api/ui/results/${resultId}/artifact`, { name }));
  const [typed, setSought] = useState<string | null>(null);
  const sought = typed ?? soughtInRun;
  const [moves, setMoves] = useState(0);
  const lines = useMemo(() => (data ? listLines(data) : []), [data]);
  const { hits, marks } = useMemo(
    () => findInLines(sought ? lines.map(({ text }) => stripAnsi(text)) : [], sought),
    [lines, sought],
  );
  const position = hits.length ? ((moves % hits.length) + hits.length) % hits.length : -1;
  const [popup, finder] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  const keys = new Map([
    ['f', () => finder.current?.select()],
    ['n', () => setMoves(moves + 1)],
    ['N', () => setMoves(moves - 1)],
  ]);
  return (
    <Dialog.Root open onOpenChange={(isOpen) => isOpen || onOpen(null)}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 z-40 bg-[#0005]" />
        <Dialog.Popup
          ref={popup}
          initialFocus={popup}
          aria-label={labelArtifact(artifact, artifacts)}
          aria-busy={!data && !error}
          onKeyDown={(event) => {
            const act = keys.get(event.key);
            if (!act || event.target === finder.current || event.ctrlKey || event.metaKey || event.altKey) return;
            event.preventDefault();
            act();
          }}
          className="fixed inset-y-0 right-0 z-50 flex w-[min(62rem,100vw)] flex-col border-l border-edge bg-page shadow-2xl outline-none"
        >
          <header className="flex shrink-0 items-start gap-1 border-b py-2 pr-2 pl-2.5">
            <div className="flex min-w-0 flex-1 flex-wrap items-center gap-1">
              {artifacts.map((one) => (
                <Button key={one.name} look="ghost" aria-pressed={one.name === name} onClick={() => onOpen(one.name)}>
                  {labelArtifact(one, artifacts)}
                </Button>
              ))}
              <p title={name} className="ml-auto truncate px-2.5 text-xs text-muted">
                {name} · {plural(artifact.lines, 'line')}
              </p>
            </div>
            {data && <CopyButton label="Copy the text" text={() => stripAnsi(data.text)} />}
            <Button look="ghost" label="Close" onClick={() => onOpen(null)}>
              <X />
            </Button>
          </header>
          <FindField
            ref={finder}
            label="Find in the file"
            sought={sought}
            matches={data && sought ? { position: position + 1, total: hits.length } : null}
            onSeek={(text) => {
              setSought(text);
              setMoves(0);
            }}
            onMove={(way) => setMoves(moves + way)}
          />
          {data?.text.trim() ? (
            <SoughtContext value={sought}>
              <ArtifactLines
                key={name}
                label={name}
                lines={lines}
                current={hits[position] ?? data.firstFailure}
                failure={data.firstFailure}
                marks={marks}
              />
            </SoughtContext>
          ) : error ? (
            <div className="p-5">
              <ErrorLine>{error}</ErrorLine>
            </div>
          ) : (
            <PanelNote>{data ? 'The file is empty.' : 'Loading…'}</PanelNote>
          )}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
