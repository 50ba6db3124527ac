// Draws, sorts and searches the table of students.

/** A browser takes seconds to lay out thousands. */
const ROWS_AT_FIRST = 200;

/**
 * @param {string} text
 * @returns {string} Without letter case and accents.
 */
function folded(text) {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/**
 * @param {Row} row
 * @returns {string}
 */
function membersOf({ members }) {
  return members.map(({ id, name }) => name ?? id).join('; ');
}

/**
 * @param {Row} row
 * @returns {string}
 */
function lossesOf({ lost, blocked }) {
  return [...lost, ...(blocked > 0 ? [`${blocked} blocked`] : [])].join(', ');
}

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string} text
 * @property {string} [style]
 * @property {(row: Row) => number} [order] Counts before the text.
 * @property {(row: Row) => Child[]} [content] In place of the text.
 */

/** @type {Column[]} */
const COLUMNS = [
  { title: 'Id', text: ({ id }) => id, content: ({ id }) => [element('a', { href: addressOf('student', id) }, id)] },
  {
    title: 'Name',
    style: 'name',
    text: (row) => `${row.name ?? ''} ${membersOf(row)}`.trim(),
    content: (row) => [element('bdi', {}, row.name), ' ', element('bdi', { class: 'quiet' }, membersOf(row))],
  },
  { title: 'Score', style: 'number', text: ({ score }) => String(score ?? '–'), order: ({ score }) => score ?? -1 },
  {
    title: 'Status',
    text: ({ tags }) => tags.map(({ text }) => text).join(' '),
    content: ({ tags }) => tags.flatMap(({ text, tone }) => [tag(text, tone), ' ']),
  },
  { title: 'Language', style: 'minor quiet', text: ({ language }) => language ?? '' },
  { title: 'Review', style: 'minor quiet', text: ({ review }) => review.join(', ') },
  { title: 'Lost', style: 'minor quiet', text: lossesOf, order: ({ lost, blocked }) => lost.length + blocked },
];

class Roster {
  /** @param {Course} course */
  constructor(course) {
    this.course = course;
    /** @type {Row[]} Those that the search finds, in the table's order. */
    this.found = [];
    this.most = ROWS_AT_FIRST;
    /** @type {{ column: Column, sign: number } | undefined} */
    this.sorting = undefined;
    /** What the table shows, so that it is not made anew under the reader's focus. */
    this.drawn = '';
    this.headings = COLUMNS.map((column) => this.heading(column));
    this.body = element('tbody');
    this.more = button('Show all', () => this.showAll());
    byId('roster').append(element('thead', {}, element('tr', {}, this.headings)), this.body);
    byId('students').append(element('p', {}, this.more));
    this.search = /** @type {HTMLInputElement} */ (byId('search'));
    this.search.addEventListener('input', () => {
      this.update();
      this.bringIntoView();
    });
    this.search.addEventListener('keydown', (event) => {
      if (event.key === 'Enter') this.body.querySelector('a')?.click();
    });
  }

  /**
   * @param {Column} column
   * @returns {HTMLElement}
   */
  heading(column) {
    const heading = element('th', { scope: 'col', class: column.style }, element('button', { type: 'button' }, column.title));
    heading.addEventListener('click', () => {
      const sign = heading.ariaSort === 'ascending' ? -1 : 1;
      this.headings.forEach((other) => other.removeAttribute('aria-sort'));
      heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
      this.sorting = { column, sign };
      this.update();
    });
    return heading;
  }

  showAll() {
    this.most = Infinity;
    this.update();
  }

  bringIntoView() {
    byId('students').classList.add('searched');
    byId('students').scrollIntoView();
  }

  update() {
    const all = Array.from(this.course.rows.values());
    this.found = this.searched(this.sorted(all));
    const shown = this.found.slice(0, this.most);
    const isUsed = COLUMNS.map(({ text }) => all.some((row) => text(row) !== ''));
    byId('shown').textContent = this.found.length < all.length ? `${this.found.length} of ${all.length}` : counted(all.length, 'student');
    this.more.hidden = shown.length === this.found.length;
    const drawn = JSON.stringify([isUsed, shown]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    this.headings.forEach((heading, at) => (heading.hidden = !isUsed[at]));
    /** @type {(row: Row) => HTMLElement[]} */
    const cells = (row) =>
      COLUMNS.map(({ text, style, content }, at) =>
        element(at === 0 ? 'th' : 'td', { scope: at === 0 && 'row', class: style, hidden: !isUsed[at] }, content?.(row) ?? text(row)),
      );
    this.body.replaceChildren(...shown.map((row) => element('tr', {}, cells(row))));
  }

  /**
   * @param {Row[]} rows
   * @returns {Row[]}
   */
  sorted(rows) {
    if (!this.sorting) return rows;
    const { column, sign } = this.sorting;
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const keyed = rows.map((row) => ({ row, order: column.order?.(row) ?? 0, text: column.text(row) }));
    // Empty cells go last either way.
    keyed.sort(
      (one, other) =>
        sign * (one.order - other.order) ||
        Number(!one.text) - Number(!other.text) ||
        sign * compare(one.text, other.text),
    );
    return keyed.map(({ row }) => row);
  }

  /**
   * @param {Row[]} rows
   * @returns {Row[]} Those that have every word. One whose id is what was typed comes first, and then a group with that member.
   */
  searched(rows) {
    const wanted = folded(this.search.value).trim();
    if (wanted === '') return rows;
    const words = wanted.split(/\s+/);
    const found = rows.filter((row) => {
      const unseen = [...row.members.map(({ id }) => id), row.review.length > 0 ? 'needs-review' : ''];
      const text = folded([...COLUMNS.map(({ text }) => text(row)), ...unseen].join(' '));
      return words.every((word) => text.includes(word));
    });
    /** @type {(row: Row) => number} */
    const rank = ({ id, members }) => (folded(id) === wanted ? 0 : members.some((member) => folded(member.id) === wanted) ? 1 : 2);
    return found.sort((one, other) => rank(one) - rank(other));
  }
}
