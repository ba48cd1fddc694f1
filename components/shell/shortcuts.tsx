import { Modal } from '../ui/dialog';
import { Key } from '../ui/page';

const SHORTCUTS: Record<string, [keys: string[], action: string][]> = {
  Everywhere: [
    [['Ctrl K', '⌘ K'], 'Go to a page, suite, case or saved filter'],
    [['/'], 'Filter or search'],
    [['Tab'], 'Complete a filter term'],
    [['Ctrl Enter', '⌘ Enter'], 'Save the open form'],
    [['?'], 'This sheet'],
    [['Esc'], 'Close, or leave a field'],
  ],
  'Run list': [
    [['j', 'k'], 'Next, previous run'],
    [['Enter'], 'Open it'],
    [['x'], 'Tick it, to compare'],
  ],
  'A run': [
    [['j', 'k'], 'Next, previous step'],
    [['e', 'E'], 'Next, previous error'],
    [['f'], 'Find in the run'],
    [['n', 'N'], 'Next, previous match'],
    [['c'], 'Fold or unfold the checks'],
    [['v', 'p'], 'Open the verifier’s output, the patch'],
    [['r'], 'Show the raw record'],
    [['+', '-', '0'], 'Zoom in, out, to the whole run'],
    [[']', '['], 'Next, previous run'],
  ],
  'Reviewing a group': [
    [['y'], 'Confirm the cause, and go on'],
    [['m'], 'Move it to another group'],
    [['u'], 'Undo'],
    [[']', '['], 'Next, previous failure'],
  ],
  'A conversation': [
    [['J', 'K'], 'Next, previous prompt'],
    [['o', 'O'], 'Open or fold the step, all steps'],
    [['l', 'h'], 'Unfold, fold a subagent'],
  ],
  'Two runs compared': [[['j', 'k'], 'Next, previous difference']],
};

export function Shortcuts({ onClose }: { onClose(): void }) {
  return (
    <Modal label="Keyboard shortcuts" onClose={onClose}>
      <div className="max-h-[76dvh] overflow-y-auto p-5">
        <h2 className="pb-3 text-base font-semibold">Keyboard shortcuts</h2>
        <div className="gap-8 sm:columns-2">
          {Object.entries(SHORTCUTS).map(([place, rows]) => (
            <section key={place} className="break-inside-avoid pb-4">
              <h3 className="pb-1 text-xs font-medium text-muted">{place}</h3>
              {rows.map(([keys, action]) => (
                <p key={action} className="flex items-baseline justify-between gap-3 py-0.5">
                  {action}
                  <span className="flex shrink-0 gap-1">
                    {keys.map((key) => (
                      <Key key={key}>{key}</Key>
                    ))}
                  </span>
                </p>
              ))}
            </section>
          ))}
        </div>
      </div>
    </Modal>
  );
}
