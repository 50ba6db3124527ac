// @ts-check
// One turn's text, expected beside actual, lined up and marked as `comparison.rs` has decided.

/** @typedef {[number, number, boolean, boolean]} Block How many lines each side has, and whether each side's are marked. */
/** @typedef {{ cause: string | null, blocks: Block[] }} Turn */

/**
 * @param {Block[]} blocks
 * @param {(string | null)[][]} sides The lines of each side, with null for one that a drawing stands for.
 * @returns {HTMLElement}
 */
function turnTable(blocks, sides) {
  const next = [0, 0];
  const rows = blocks.flatMap(([expectedLines, actualLines, ...marked]) => {
    const [expected, actual] = [expectedLines, actualLines].map((count, side) => {
      next[side] += count;
      return sides[side].slice(next[side] - count, next[side]).filter((line) => line !== null);
    });
    const length = Math.max(expected.length, actual.length);
    return Array.from({ length }, (_, at) => turnRow(expected[at] ?? '', actual[at] ?? '', marked));
  });
  if (sides[1].length === 0) {
    if (rows.length === 0) rows.push(turnRow('', '', [false, false]));
    rows[0].cells[2].replaceChildren(element('span', { class: 'quiet' }, '(prints nothing)'));
  }
  return element('table', { class: 'diff', 'aria-label': 'Expected text beside actual text' }, rows);
}

/**
 * @param {string} expected
 * @param {string} actual
 * @param {boolean[]} marked
 * @returns {HTMLTableRowElement}
 */
function turnRow(expected, actual, marked) {
  /** @type {(side: Side, isMarked: boolean, line: string, other: string) => HTMLElement} */
  const cell = (side, isMarked, line, other) =>
    element('td', { class: isMarked ? `${side} marked` : side }, isMarked ? markedLine(line, other) : line);
  return element(
    'tr',
    { class: marked.includes(true) ? 'differs' : undefined },
    cell('expected', marked[0], expected, actual),
    element('td', { class: 'sign' }, marked.includes(true) && '≠'),
    cell('actual', marked[1], actual, expected),
  );
}

/**
 * A line, with the part marked in which it differs from one that is much like it.
 * @param {string} line
 * @param {string} other
 * @returns {Child[]}
 */
function markedLine(line, other) {
  const [own, others] = [Array.from(line), Array.from(other)];
  const shorter = Math.min(own.length, others.length);
  let [start, end] = [0, 0];
  while (start < shorter && own[start] === others[start]) start++;
  while (start + end < shorter && own.at(-1 - end) === others.at(-1 - end)) end++;
  const middle = own.slice(start, own.length - end);
  if (middle.length === 0 || middle.length * 2 > own.length) return [line];
  return [own.slice(0, start).join(''), element('mark', {}, middle.join('')), own.slice(own.length - end).join('')];
}
