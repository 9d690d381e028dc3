/** The no-break space keeps the sign on the amount's line. */
export function formatPrice(cents: number) {
  return `${(cents / 100).toFixed(2)}\u00a0€`;
}
