'use client';

import { Upload } from 'lucide-react';
import { createContext, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { droppedFiles, type Picked } from './dropped-files';
import { ImportTray } from './import-tray';
import { useImportQueue } from './use-import-queue';

export const ImportContext = createContext<(files: Picked[]) => void>(() => {});

/** Takes files dropped anywhere in the window. */
export function ImportProvider({ children }: { children: ReactNode }) {
  const queue = useImportQueue();
  const [isDragging, setDragging] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
    if (event.type === 'drop') droppedFiles(event.dataTransfer).then(queue.add);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) window.addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, []);
  return (
    <ImportContext value={queue.add}>
      {children}
      <ImportTray {...queue} />
      {isDragging && (
        <div className="pointer-events-none fixed inset-3 z-50 flex items-center justify-center gap-2 rounded-xl border-2 border-dashed border-accent bg-accent-soft/90 text-lg font-medium text-accent">
          <Upload aria-hidden /> Drop files or folders to import them
        </div>
      )}
    </ImportContext>
  );
}
