/**
 * Runs in the browser. Gives each link of a page with the words that a reader takes its meaning from. With `address` it
 * reads the server's HTML, which is quicker than a visit and has all but the charts.
 */
export async function collectLinks(address) {
  const root = address ? new DOMParser().parseFromString(await (await fetch(address)).text(), 'text/html') : document;
  const read = (node) => {
    if (!node || node.matches?.('svg, script')) return '';
    const text = node.nodeType === Node.TEXT_NODE ? node.data : [...node.childNodes].map(read).join(' ');
    return text.replace(/\s+/g, ' ').trim();
  };
  const readName = (cell) => cell?.querySelector('span[title]')?.title ?? cell?.title ?? '';
  const rows = [...root.querySelectorAll('tr, li')];
  const links = [...root.querySelectorAll('a[href]')]
    .filter((link) => !link.closest('nav:not([aria-label=Cases]), header:not(:has(h1, h2))'))
    .map((link) => {
      const [cell, table] = [link.closest('td, th'), link.closest('table')];
      const heading = link.closest('tr')?.querySelector('th[scope=row]');
      return {
        href: link.getAttribute('href'),
        text: read(link),
        label: link.getAttribute('aria-label') ?? link.getAttribute('title') ?? '',
        chart: link.closest('.recharts-wrapper')?.querySelector('svg[aria-label]')?.getAttribute('aria-label'),
        figure: link.querySelector('[data-testid^=figure-]')?.dataset.testid.slice('figure-'.length),
        isFacet: Boolean(link.closest('[aria-label=Facets]')),
        table: table?.getAttribute('aria-label'),
        column: cell && read(table.tHead?.rows[0].cells[cell.cellIndex]),
        row: rows.indexOf(link.closest('tr, li')),
        rowName: readName(heading) || read(heading),
        /** All that its cell says, if that is a heading. */
        heading: cell?.tagName === 'TH' ? read(cell) : undefined,
        isInHead: Boolean(link.closest('thead')),
      };
    });
  const drawn = [
    ...root.querySelectorAll('.recharts-wrapper :is(.recharts-rectangle, .recharts-symbols, .recharts-dot)'),
  ];
  return {
    links,
    unlinked: drawn.filter((mark) => !mark.closest('a')).map((mark) => mark.outerHTML.slice(0, 80)),
    policy: root.querySelector('select[aria-label=Policy] option[selected]')?.value,
    sentences: [...root.querySelectorAll('p, h1, h2, h3, dd')].map(read),
    cells: [...root.querySelectorAll('td, th, li')].map(read),
  };
}
