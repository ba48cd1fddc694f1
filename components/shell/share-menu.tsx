'use client';

import { Menu } from '@base-ui/react/menu';
import { Check, Share } from 'lucide-react';
import { useContext, useState } from 'react';
import { narrow, term } from '@/lib/filter/edit';
import { keepTerms } from '@/lib/filter/select';
import { useLimits } from '../benchmarks/limit-links';
import { buttonClass } from '../ui/button';
import { fromSegment, url } from '../ui/urls';
import { useReopening } from '../ui/use-draft';
import { useView } from '../ui/use-view';
import { ViewerContext } from '../ui/viewer';
import { getReportKey, ReportDialog } from './report-dialog';

const EXPORTS = [
  { format: 'csv', name: 'CSV', hint: 'A row a run, for a spreadsheet' },
  { format: 'jsonl', name: 'JSONL', hint: 'Everything, to import into Spoor again' },
  { format: 'atif', name: 'ATIF', hint: 'Trajectories, for other tools' },
];

const OWN_STORE = 'These files hold this store alone, not all stores.';

const ITEM = 'cursor-pointer rounded px-2 py-1.5 outline-none data-highlighted:bg-hover';

function Download({ href, name, hint }: { href: string; name: string; hint: string }) {
  return (
    <Menu.LinkItem href={href} download closeOnClick className={`block ${ITEM}`}>
      {name} <span className="block text-xs text-muted">{hint}</span>
    </Menu.LinkItem>
  );
}

/** On the page of one run or one suite, that is what is shared. */
function getShareFilter(path: string, filter: string): string {
  const [, page, name] = path.split('/');
  if (!name) return filter;
  if (page === 'runs' && name !== 'compare') return term('id', name);
  return page === 'benchmarks' ? narrow(filter, term('suite', fromSegment(name))) : filter;
}

export function ShareMenu() {
  const view = useView();
  const { timeZone: tz } = useContext(ViewerContext);
  const [isMasked, setMasked] = useState(true);
  const [isWriting, setWriting] = useState(false);
  // A warehouse has no steps to export, so the files come from this store, which knows no `store:` term.
  const isWarehouse = view.path === '/explore' && view.search.get('from') === 'warehouse';
  const filter = isWarehouse
    ? keepTerms(view.filter, (field) => field !== 'store')
    : getShareFilter(view.path, view.filter);
  useReopening(getReportKey(filter), () => setWriting(true));
  const limits = useLimits();
  const policy = view.search.get('policy');
  const report = { filter, tz, policy, ...limits, 'no-mask': isMasked ? null : 1 };
  const scope = /^id:\w+$/.test(filter) ? 'This run' : filter ? <code>{filter}</code> : 'All runs and results';
  return (
    <>
      <Menu.Root modal={false}>
        <Menu.Trigger className={buttonClass({})}>
          <Share aria-hidden />
          Share
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Positioner align="end" sideOffset={4} className="z-30">
            <Menu.Popup className="w-72 rounded-lg border border-edge bg-page p-1 shadow-xl outline-none">
              <Menu.Group>
                <Menu.GroupLabel className="truncate px-2 py-1.5 text-xs text-muted" title={filter}>
                  {scope}
                </Menu.GroupLabel>
                {isWarehouse && (
                  <p className="mx-2 mb-1 rounded bg-warn-soft px-2 py-1 text-xs text-warn">{OWN_STORE}</p>
                )}
                <Download href={url('/api/v1/report', report)} name="Report" hint="One HTML page that opens anywhere" />
                <Menu.Item onClick={() => setWriting(true)} className={ITEM}>
                  Write a report…{' '}
                  <span className="block text-xs text-muted">With your summary and chosen findings</span>
                </Menu.Item>
                {EXPORTS.map(({ format, ...words }) => (
                  <Download
                    key={format}
                    href={url('/api/v1/export', { format, filter, tz, mask: isMasked ? 1 : null })}
                    {...words}
                  />
                ))}
              </Menu.Group>
              <Menu.Separator className="my-1 border-t" />
              <Menu.CheckboxItem
                checked={isMasked}
                onCheckedChange={setMasked}
                className={`flex items-center justify-between ${ITEM}`}
              >
                Mask secrets
                <Menu.CheckboxItemIndicator>
                  <Check aria-hidden className="size-4 text-accent" />
                </Menu.CheckboxItemIndicator>
              </Menu.CheckboxItem>
            </Menu.Popup>
          </Menu.Positioner>
        </Menu.Portal>
      </Menu.Root>
      {isWriting && (
        <ReportDialog
          query={report}
          scope={
            <>
              {scope}. {isWarehouse && OWN_STORE}
            </>
          }
          onClose={() => setWriting(false)}
        />
      )}
    </>
  );
}
