import { writeBundleHeader } from '@/lib/model/bundle';
import type { ImportReport, Mapping } from '@/lib/model/source';
import { request } from '../ui/api';
import { readState, Unanswered } from '../ui/connection';
import type { Picked } from './dropped-files';

export interface UploadJob extends Picked {
  /** Shared by the files of one drop, which are one import. */
  group: string;
  nameRepeats: boolean;
  /** What the user chose in the mapping form, as a query, and the table that it was about. */
  choices?: { query: string[][]; mapping: Mapping | null };
  /** The one file to import, if `file` is a zip. */
  only?: string;
  /** Set if `file` is a bundle of these. */
  members?: UploadJob[];
}

/** A job's files go in one request, so that the server sees them together. */
export function bundle(members: UploadJob[], group: string): UploadJob {
  const header = members.map(({ path, file }) => ({ name: path, size: file.size, isFound: path.includes('/') }));
  const [path = ''] = members[0]?.path.split('/') ?? [];
  const file = new File([writeBundleHeader(header), ...members.map((member) => member.file)], path);
  return { file, path, group, nameRepeats: false, members };
}

const POLL_MS = 1000;

/** Tells how far the server has got with a group's upload, until the returned function is called. */
export function followProgress(group: string, onShare: (share: number) => void): () => void {
  let isWanted = true;
  const timer = setInterval(async () => {
    // The upload itself reports a server that has gone.
    const answer = await request<{ share: number }>(`/api/ui/upload-progress?group=${group}`).catch(() => null);
    if (answer && isWanted) onShare(answer.share);
  }, POLL_MS);
  return () => {
    isWanted = false;
    clearInterval(timer);
  };
}

/** Uses XMLHttpRequest, because fetch can't tell how much has been sent. It rejects only if no report came back. */
export function upload(
  { file, path, group, nameRepeats, choices, only, members }: UploadJob,
  onSent: (share: number) => void,
): Promise<ImportReport> {
  const query = new URLSearchParams([
    ...Object.entries({
      name: path,
      group,
      'name-repeats': String(nameRepeats),
      'in-folder': String(path.includes('/')),
      bundle: String(members !== undefined),
    }),
    ...(only ? [['only', only]] : []),
    ...(choices?.query ?? []),
  ]);
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open('POST', `/api/v1/import?${query}`);
    sending.responseType = 'json';
    sending.upload.onprogress = ({ loaded, total }) => onSent(total ? loaded / total : 1);
    sending.onloadend = () => {
      const state = readState(sending.status, sending.getResponseHeader('content-type'));
      if (state !== 'up') reject(new Unanswered(state));
      else if (sending.response?.files) resolve(sending.response);
      else reject(new Error(sending.response?.error ?? `It was refused with HTTP ${sending.status}.`));
    };
    sending.send(file);
  });
}
