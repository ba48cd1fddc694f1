import type { ColumnMap, FileReport } from '@/lib/model/source';
import { UNREACHABLE } from '../ui/api';
import type { Picked } from './dropped-files';

export interface UploadJob extends Picked {
  /** Shared by the files of one drop, which are one import. */
  group: string;
  nameRepeats: boolean;
  map?: ColumnMap;
}

export const mapParams = (map: ColumnMap = {}): string[][] =>
  Object.entries(map).map(([field, column]) => ['map', `${field}=${column}`]);

/** Uses XMLHttpRequest, because fetch can't tell how much has been sent. It rejects only if no report came back. */
export function upload(
  { file, path, group, nameRepeats, map }: UploadJob,
  onSent: (share: number) => void,
): Promise<FileReport[]> {
  const query = new URLSearchParams([
    ...Object.entries({
      name: path,
      group,
      'name-repeats': String(nameRepeats),
      'in-folder': String(path.includes('/')),
    }),
    ...mapParams(map),
  ]);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', `/api/v1/import?${query}`);
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onSent(total ? loaded / total : 1);
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.onload = () =>
      request.response?.files
        ? resolve(request.response.files)
        : reject(new Error(request.response?.error ?? UNREACHABLE));
    request.send(file);
  });
}
