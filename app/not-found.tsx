import { SearchX } from 'lucide-react';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';

export default function NotFound() {
  return (
    <Notice icon={SearchX} title="There is nothing here" action={<ButtonLink href="/runs">See all runs</ButtonLink>}>
      The link may be mistyped, or what it led to may have been deleted.
    </Notice>
  );
}
