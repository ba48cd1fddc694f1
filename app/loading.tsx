export { PageSkeleton as default } from '@/components/ui/states';
