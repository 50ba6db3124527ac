// @ts-check
// One turn's text, expected beside actual, lined up and marked as `comparison.rs` has decided.

/** @typedef {[number, number, boolean, boolean]} Block How many lines each side has, and whether each side's are marked. */
/** @typedef {[string, string]} Part What comes before the part of a line that differs, and that part. */
/** @typedef {{ cause: string | null, blocks: Block[], parts: Record<number, Part>[] }} Turn */

/**
 * @param {Turn} turn
 * @param {(string | null)[][]} sides The lines of each side, with null for one that a drawing stands for.
 * @param {string} sign Stands between marked lines.
 * @returns {HTMLElement}
 */
function turnTable({ blocks, parts }, sides, sign) {
  const next = [0, 0];
  const rows = blocks.flatMap(([expectedLines, actualLines, ...marked]) => {
    const [expected, actual] = [expectedLines, actualLines].map((count, side) => {
      const first = next[side];
      next[side] += count;
      return sides[side].slice(first, next[side]).flatMap((line, at) => (line === null ? [] : [withPart(line, parts[side][first + at])]));
    });
    const length = Math.max(expected.length, actual.length);
    return Array.from({ length }, (_, at) => turnRow([expected[at] ?? [], actual[at] ?? []], marked, sign));
  });
  if (sides[1].length === 0) {
    if (rows.length === 0) rows.push(turnRow([[], []], [false, false], sign));
    rows[0].cells[2].replaceChildren(element('span', { class: 'quiet' }, '(prints nothing)'));
  }
  return element('table', { class: 'diff', 'aria-label': 'Expected text beside actual text' }, rows);
}

/**
 * @param {Child[][]} lines
 * @param {boolean[]} marked
 * @param {string} sign
 * @returns {HTMLTableRowElement}
 */
function turnRow(lines, marked, sign) {
  const [expected, actual] = SIDES.map((side, at) => element('td', { class: marked[at] ? `${side} marked` : side }, lines[at]));
  const differs = marked.includes(true);
  return element('tr', { class: differs ? 'differs' : undefined }, expected, element('td', { class: 'sign' }, differs && sign), actual);
}

/**
 * @param {string} line Only its prompt, where a drawing stands for the rest.
 * @param {Part | undefined} part
 * @returns {Child[]}
 */
function withPart(line, part) {
  if (!part || !line.startsWith(part.join(''))) return [line];
  return [part[0], element('mark', {}, part[1]), line.slice(part.join('').length)];
}
