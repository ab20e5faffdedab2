/** The nearest double to the true sum, by way of big integers and the runtime's own reading of decimal text. */
export function plainSum(values) {
  const special = values.filter((value) => !Number.isFinite(value));
  if (special.length > 0) return special.reduce((a, b) => a + b);
  const units = values.reduce((total, value) => total + finestUnits(value), 0n);
  return Number(`${units * 5n ** 1074n}e-1074`);
}

function finestUnits(value) {
  let shift = 1074n;
  let whole = value;
  for (; !Number.isInteger(whole); shift--) whole *= 2;
  return BigInt(whole) << shift;
}
