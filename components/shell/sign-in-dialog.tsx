'use client';

import { use } from 'react';
import { MAX_NAME_LENGTH } from '@/lib/model/notes';
import { SIGN_IN_PATH, WRONG_TOKEN } from '@/lib/model/session';
import { useAction } from '../ui/api';
import { Unanswered } from '../ui/connection';
import { Field, FormDialog } from '../ui/dialog';
import { SessionContext } from '../ui/session';

export function SignInDialog({ onDone }: { onDone(isSignedIn: boolean): void }) {
  const session = use(SessionContext);
  const { run, isBusy, error } = useAction();
  async function signIn(form: FormData) {
    const body = new URLSearchParams(['name', 'token'].map((name) => [name, String(form.get(name))]));
    const response = await fetch(SIGN_IN_PATH, { method: 'POST', body, redirect: 'manual' }).catch(() => null);
    if (response?.status === 401) throw new Error(WRONG_TOKEN);
    if (response?.type !== 'opaqueredirect') throw new Unanswered('down');
    onDone(true);
  }
  return (
    <FormDialog
      title="Sign in again"
      description="Your session has ended. Sign in, and Spoor carries on with what you were doing."
      submit="Sign in"
      isBusy={isBusy}
      error={error}
      onSubmit={(form) => run(() => signIn(form))}
      onClose={() => onDone(false)}
    >
      <Field label="Your name">
        <input
          name="name"
          autoComplete="username"
          maxLength={MAX_NAME_LENGTH}
          defaultValue={session?.name}
          className="field"
        />
      </Field>
      <Field label="Token">
        <input
          // biome-ignore lint/a11y/noAutofocus: the dialog would focus the name, which is filled in
          autoFocus={Boolean(session?.name)}
          name="token"
          type="password"
          autoComplete="current-password"
          required
          className="field"
        />
      </Field>
    </FormDialog>
  );
}
