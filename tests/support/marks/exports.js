/** Runs in the browser. Saves every table of a page in both formats, and gives the files' text with no download. */
export async function collectExports() {
  const until = async (find) => {
    while (!find()) {
      const alert = [...document.querySelectorAll('main [role=alert]')].find((one) =>
        /^Not exported/.test(one.textContent),
      );
      if (alert) throw new Error(alert.textContent);
      await new Promise(requestAnimationFrame);
    }
    return find();
  };
  let saved;
  URL.createObjectURL = (blob) => {
    saved = blob;
    return '#';
  };
  HTMLAnchorElement.prototype.click = () => {};
  const files = [];
  for (const button of document.querySelectorAll('main [aria-label="Export the table"]')) {
    if (!button.checkVisibility()) continue;
    const table = (button.closest('section') ?? document).querySelector('table');
    const texts = [];
    for (const place of [0, 1]) {
      saved = null;
      button.click();
      (await until(() => document.querySelectorAll('[role=menuitem]')[place])).click();
      texts.push(await (await until(() => saved)).text());
      await until(() => !document.querySelector('[role=menu]'));
    }
    const headers = [...(table?.tHead?.rows[0].cells ?? [])].filter((cell) => !cell.querySelector(':scope > .sr-only'));
    files.push({ label: table?.ariaLabel, columns: headers.length, csv: texts[0], markdown: texts[1] });
  }
  return files;
}

const splitCsv = (text) =>
  text
    .trimEnd()
    .split('\r\n')
    .map((line) => [...`,${line}`.matchAll(/,("(?:[^"]|"")*"|[^,]*)/g)].map(([, cell]) => cell.replace(/^"|"$/g, '')));

const splitMarkdown = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.slice(2, -2).split(' | '));

const FIGURE = String.raw`[~$<>]*\d[\d,.]*[%kM]?\+?`;
const RUN_TOGETHER = new RegExp(`^${FIGURE} ${FIGURE}$|^\\d[\\d,]*%\\d|NaN|undefined|\\[object|^null$`);
/** A spreadsheet wants the bare value. */
const FORMATTED = new RegExp(
  `^–$|^~?\\$\\d|^\\d{1,3}(?:,\\d{3})+$|^${FIGURE}(?: of | to |–)${FIGURE}|^\\d+ (?:ran|held|calls?)\\b`,
);
const UNROUNDED = /^-?\d+\.\d{7}/;

export function findExportFaults({ label, columns, csv, markdown }) {
  const check = (format, [header, ...rows], pattern) =>
    [
      header.length < columns && `has ${header.length} of ${columns} columns`,
      rows.some((row) => row.length !== header.length) && 'has rows of different lengths',
      ...rows.flat().filter((cell) => RUN_TOGETHER.test(cell) || pattern.test(cell)),
    ].flatMap((fault) => (fault ? `${label}, ${format}: ${fault}` : []));
  return [...check('CSV', splitCsv(csv), FORMATTED), ...check('Markdown', splitMarkdown(markdown), UNROUNDED)];
}
