import { ChartColumn, CircleX, FolderInput, LayoutDashboard, List, ShieldCheck, Trophy } from 'lucide-react';

export const PAGES = [
  { path: '/', name: 'Overview', icon: LayoutDashboard },
  { path: '/runs', name: 'Runs', icon: List },
  { path: '/failures', name: 'Failures', icon: CircleX },
  { path: '/benchmarks', name: 'Benchmarks', icon: Trophy },
  { path: '/permissions', name: 'Permissions', icon: ShieldCheck },
  { path: '/usage', name: 'Usage', icon: ChartColumn },
  { path: '/sources', name: 'Sources', icon: FolderInput },
];
