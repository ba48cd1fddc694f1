/** The items of one page. The first page is 0. */
export function pageOf(items, page, size) {
  const shown = [];
  for (let index = page * size; index <= (page + 1) * size && index < items.length; index++) {
    shown.push(items[index]);
  }
  return shown;
}
