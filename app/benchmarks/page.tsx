import { BenchmarksScreen } from '@/components/benchmarks/benchmarks-screen';
import { queries } from '@/lib/server/backend';
import { screen } from '../_lib/screen';

export const metadata = { title: 'Benchmarks' };

export default screen('Pass rate, cost and latency will be compared here, a suite at a time.', async ({ scope }) => (
  <BenchmarksScreen arms={(await queries().bench(scope)).arms} filter={scope.filter} />
));
