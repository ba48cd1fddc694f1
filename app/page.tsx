import { OverviewScreen } from '@/components/overview/overview-screen';
import { queries } from '@/lib/server/backend';
import { screen } from './_lib/screen';

export default screen(
  'See why runs fail, which model is better, and which permissions an agent needs.',
  async ({ scope }) => <OverviewScreen overview={await queries().overview(scope)} filter={scope.filter} />,
);
