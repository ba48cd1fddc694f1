import { PermissionsScreen } from '@/components/permissions/permissions-screen';
import { queries } from '@/lib/server/backend';
import { screen } from '../_lib/screen';

export const metadata = { title: 'Permissions' };

export default screen(
  'Which tools each model used, was refused, or never needed will show here.',
  async ({ scope }) => <PermissionsScreen matrix={await queries().permissionMatrix(scope)} filter={scope.filter} />,
);
