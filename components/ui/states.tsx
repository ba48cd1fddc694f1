import { CircleAlert, ListFilter, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Page } from './page';
import { ClearFilter } from './view-links';

export function Notice({
  icon: Icon,
  title,
  children,
  action,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
  action?: ReactNode;
}) {
  return (
    <div className="mx-auto flex max-w-lg flex-col items-center gap-2 px-5 py-20 text-center">
      <Icon aria-hidden className="size-6 text-muted" />
      <h1 className="text-base font-semibold">{title}</h1>
      <div className="max-w-full text-muted wrap-anywhere">{children}</div>
      {action && <div className="mt-2 flex gap-2">{action}</div>}
    </div>
  );
}

export function BadRequest({ message }: { message: string }) {
  return (
    <div role="alert">
      <Notice icon={CircleAlert} title="This view can't be shown" action={<ClearFilter />}>
        {message}
      </Notice>
    </div>
  );
}

/** Nothing to show: because of the filter if there is one, else for the page's own reason. */
export function Nothing({ what, filter, children }: { what: string; filter: string; children: ReactNode }) {
  return (
    <Notice
      icon={ListFilter}
      title={filter ? `No ${what} match this filter` : `No ${what} yet`}
      action={filter && <ClearFilter />}
    >
      {filter ? <code className="text-xs">{filter}</code> : children}
    </Notice>
  );
}

export function ErrorLine({ children }: { children: ReactNode }) {
  if (!children) return null;
  return (
    <p role="alert" className="flex gap-1.5 text-bad wrap-anywhere">
      <CircleAlert aria-hidden className="mt-[3px] size-3.5 shrink-0" />
      {children}
    </p>
  );
}

export function PageSkeleton() {
  return (
    <Page>
      <div role="status" aria-label="Loading" className="flex flex-col gap-5 motion-safe:animate-pulse">
        <div className="h-11 w-2/3 rounded-md bg-panel" />
        <div className="h-20 rounded-lg bg-panel" />
        <div className="h-80 rounded-lg bg-panel" />
      </div>
    </Page>
  );
}
