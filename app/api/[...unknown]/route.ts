import { route } from '@/app/_lib/route';

const notFound = route(async () => null);

export { notFound as GET, notFound as POST };
