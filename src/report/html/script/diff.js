// One turn's text, expected beside actual.

/** @typedef {{ expected?: string, actual?: string, differs: boolean }} DiffRow */

/**
 * Sets the longest run of matching lines side by side, and pairs up the lines between them.
 * @param {string[]} expected
 * @param {string[]} actual
 * @param {boolean} isLoss On the turn of a loss, indentation counts if nothing else differs.
 * @returns {DiffRow[]}
 */
function alignLines(expected, actual, isLoss) {
  const trimmed = [expected, actual].map((lines) => lines.map((line) => line.trim()));
  const isAlike = expected.length === actual.length && trimmed[0].every((line, index) => line === trimmed[1][index]);
  const [wanted, printed] = isLoss && isAlike ? [expected, actual] : trimmed;
  /** @type {(left: number, right: number) => boolean} */
  const match = (left, right) => wanted[left] === printed[right];
  const common = Array.from({ length: expected.length + 1 }, () => new Array(actual.length + 1).fill(0));
  for (let left = expected.length - 1; left >= 0; left--) {
    for (let right = actual.length - 1; right >= 0; right--) {
      const skipping = Math.max(common[left + 1][right], common[left][right + 1]);
      common[left][right] = match(left, right) ? common[left + 1][right + 1] + 1 : skipping;
    }
  }
  const rows = [];
  let [left, right] = [0, 0];
  while (left < expected.length || right < actual.length) {
    const hasBoth = left < expected.length && right < actual.length;
    if (hasBoth && (match(left, right) || common[left + 1][right + 1] === common[left][right])) {
      rows.push({ differs: !match(left, right), expected: expected[left++], actual: actual[right++] });
    } else if (left < expected.length && common[left + 1][right] === common[left][right]) {
      rows.push({ differs: true, expected: expected[left++] });
    } else {
      rows.push({ differs: true, actual: actual[right++] });
    }
  }
  return rows;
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

/**
 * @param {string[]} expected
 * @param {string[]} actual
 * @param {boolean} isCompared False where the reference has nothing to say, as to a program's own question.
 * @param {boolean} isLoss
 * @returns {HTMLElement}
 */
function diffTable(expected, actual, isCompared, isLoss) {
  const rows = alignLines(expected, actual, isLoss).map(({ expected = '', actual = '', differs }) => {
    const isMarked = differs && isCompared;
    return element(
      'tr',
      { class: isMarked ? 'differs' : undefined },
      element('td', { class: 'expected' }, markedLine(expected, isMarked ? actual : expected)),
      element('td', { class: 'sign' }, isMarked && '≠'),
      element('td', { class: 'actual' }, markedLine(actual, isMarked ? expected : actual)),
    );
  });
  return element('table', { class: 'diff', 'aria-label': 'Expected text beside actual text' }, rows);
}
