import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { zip } from './zip.js';

/** A value is a file's content, or the rest of an entry's header. */
export function tar(files) {
  const archive = pack();
  for (const [name, one] of Object.entries(files))
    if (one.type) archive.entry({ name, ...one });
    else archive.entry({ name }, one);
  archive.finalize();
  return buffer(archive);
}

function toCell(value, column, row) {
  const at = `r="${'ABCD'[column]}${row}"`;
  if (typeof value === 'string') return `<c ${at} t="inlineStr"><is><t>${value}</t></is></c>`;
  return `<c ${at}${typeof value === 'boolean' ? ' t="b"' : ''}><f>Z1</f><v>${Number(value)}</v></c>`;
}
const toRow = (cells, row) => `<row r="${row + 1}">${cells.map((one, at) => toCell(one, at, row + 1)).join('')}</row>`;
const TYPE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** An Excel file, from each sheet's rows. */
export function workbook(sheets) {
  const list = (write) => Object.keys(sheets).map(write).join('');
  return zip({
    'xl/workbook.xml': `<workbook xmlns:r="${TYPE}"><sheets>${list((name) => `<sheet name="${name}" r:id="${name}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${list((name) => `<Relationship Id="${name}" Type="${TYPE}/worksheet" Target="${name}.xml"/>`)}</Relationships>`,
    ...Object.fromEntries(
      Object.entries(sheets).map(([name, rows]) => [
        `xl/${name}.xml`,
        `<worksheet><sheetData>${rows.map(toRow).join('')}</sheetData></worksheet>`,
      ]),
    ),
  });
}
