'use client';

import { LogIn, Unplug } from 'lucide-react';
import { useEffect } from 'react';
import { Button } from '../ui/button';
import { askSignIn, useConnection } from '../ui/connection';
import { holdPageRequests } from './hold-page-requests';
import { SignInDialog } from './sign-in-dialog';

const WORDS = {
  down: "Spoor can't be reached. This page keeps trying, and what you type is kept.",
  'signed-out': 'Your session has ended. What you type is kept.',
};

/** The dialog opens only when asked for, since it would otherwise take the keys of someone who is typing. */
export function ConnectionNotice() {
  const { state, answerSignIn } = useConnection();
  useEffect(holdPageRequests, []);
  const Icon = state === 'down' ? Unplug : LogIn;
  return (
    <>
      {state !== 'up' && (
        <div
          data-testid="connection"
          className="flex min-h-9 shrink-0 items-center gap-2 border-b bg-warn-soft px-5 py-1"
        >
          <Icon aria-hidden className="size-3.5 shrink-0 text-warn" />
          <p role="alert">{WORDS[state]}</p>
          {state === 'signed-out' && <Button onClick={askSignIn}>Sign in</Button>}
        </div>
      )}
      {answerSignIn && <SignInDialog onDone={answerSignIn} />}
    </>
  );
}
