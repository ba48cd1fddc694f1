'use client';

import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { PolicyLayer } from '@/lib/model/policy';
import { Button, buttonClass } from '../ui/button';
import { cx } from '../ui/cx';
import { makeRandomId } from '../ui/random-id';
import { useDraft, useReopening } from '../ui/use-draft';
import { PolicyDialog } from './policy-dialog';

const LISTS = { allowedTools: 'Read, Bash(npm test:*)', disallowedTools: 'Bash(git push:*)' };
const LABEL = 'flex flex-1 flex-col gap-1 font-medium';
const CODE_FIELD = 'field font-mono text-xs font-normal';
const DRAFT_KEY = 'policy';

export function AddPolicy() {
  const [isOpen, setOpen] = useState(false);
  useReopening(DRAFT_KEY, () => setOpen(true));
  return (
    <>
      <Button look="primary" onClick={() => setOpen(true)}>
        <Plus aria-hidden /> Add a policy
      </Button>
      {isOpen && <AddDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function AddDialog({ onClose }: { onClose(): void }) {
  const draft = useDraft<string>(DRAFT_KEY, { name: '', pasted: '', allowedTools: '', disallowedTools: '' });
  const [files, setFiles] = useState<(PolicyLayer & { key: string })[]>([]);
  async function add(chosen: File[]) {
    const read = chosen.map(async (file) => ({
      key: makeRandomId(),
      name: file.name,
      text: await file.text(),
      scope: 'project' as const,
    }));
    const added = await Promise.all(read);
    setFiles((earlier) => [...earlier, ...added]);
  }
  function toLayers(form: FormData): PolicyLayer[] {
    const given = (field: string) => String(form.get(field) ?? '');
    const typed = [
      { name: 'pasted text', text: given('pasted') },
      ...Object.keys(LISTS).map((name) => ({
        name,
        text: given(name).trim() && JSON.stringify({ [name]: given(name) }),
      })),
    ];
    return [
      ...files.map((file): PolicyLayer => ({ ...file, scope: given(file.key) === 'user' ? 'user' : 'project' })),
      ...typed.filter(({ text }) => text.trim()).map((layer): PolicyLayer => ({ ...layer, scope: 'project' })),
    ];
  }
  return (
    <PolicyDialog
      title="Add a policy"
      description="Give settings files, pasted JSON or lists of rules; all that you give is merged. Only the permissions are kept."
      draft={draft}
      layersOf={toLayers}
      onClose={onClose}
    >
      <div className="flex flex-col gap-1.5">
        {files.map(({ key, name }) => (
          <div key={key} className="flex items-center gap-2">
            <code className="min-w-0 flex-1 truncate text-xs">{name}</code>
            <select name={key} aria-label={`Where ${name} lives`} className="field h-7 w-auto px-1.5">
              <option value="project">In the project</option>
              <option value="user">In ~/.claude</option>
            </select>
            <Button
              look="ghost"
              label={`Remove ${name}`}
              onClick={() => setFiles(files.filter((file) => file.key !== key))}
            >
              <X />
            </Button>
          </div>
        ))}
        <label
          className={cx(buttonClass(), 'relative cursor-pointer self-start outline-accent has-focus-visible:outline-2')}
        >
          Choose settings files…
          <input
            type="file"
            multiple
            className="sr-only"
            onChange={({ target }) => {
              add([...(target.files ?? [])]);
              target.value = '';
            }}
          />
        </label>
      </div>
      <label className={LABEL}>
        Pasted JSON
        <textarea
          {...draft.bind('pasted')}
          spellCheck={false}
          placeholder={
            '{\n  "permissions": {\n    "allow": ["Bash(npm test:*)"],\n    "deny": ["Read(./.env)"]\n  }\n}'
          }
          className={cx(CODE_FIELD, 'h-36 py-2')}
        />
      </label>
      <div className="flex gap-4">
        {Object.entries(LISTS).map(([name, example]) => (
          <label key={name} className={LABEL}>
            {name}
            <input {...draft.bind(name)} spellCheck={false} placeholder={example} className={CODE_FIELD} />
          </label>
        ))}
      </div>
    </PolicyDialog>
  );
}
