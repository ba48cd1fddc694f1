const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

export function formatCents(cents) {
  if (!Number.isInteger(cents)) throw new TypeError('cents must be a whole number');
  return dollars.format(cents / 100);
}
