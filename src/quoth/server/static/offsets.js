// The server counts code points; JavaScript counts UTF-16 units, of which an emoji takes two.

function countWhile(length, holds) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function offsetsOf(text) {
  const pairs = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);
  return {
    toUnits: (point) => point + countWhile(pairs.length, (n) => pairs[n] - n < point),
    toPoints: (unit) => unit - countWhile(pairs.length, (n) => pairs[n] < unit),
  };
}
