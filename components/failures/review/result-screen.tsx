import type { FailureExample } from '@/lib/features/failures/types';
import { caseUrl } from '../../benchmarks/links';
import { RunLabels } from '../../ui/batch-name';
import { ButtonLink } from '../../ui/button';
import { Lead, Page } from '../../ui/page';
import { ModelName } from '../../ui/viewer';
import { ExampleBody } from '../example';

/** A failed result that has no run, as a review shows it. */
export function ResultScreen({ result }: { result: FailureExample & { suite: string } }) {
  const { title, suite, model, batch } = result;
  return (
    <Page>
      <Lead
        title="A failed result"
        note={
          <>
            <ModelName model={model} /> · <RunLabels run={{ suite, batch, variant: null, trial: null }} first={suite} />
          </>
        }
        controls={<ButtonLink href={caseUrl(suite, title, '')}>All attempts at this case</ButtonLink>}
      >
        {title}
      </Lead>
      <div className="flex flex-col gap-2.5">
        <ExampleBody example={result} filter="" />
      </div>
    </Page>
  );
}
