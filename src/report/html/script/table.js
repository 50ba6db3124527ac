// Sorts and searches the table of students.

/**
 * @param {string} text
 * @returns {string} Without letter case and accents.
 */
function folded(text) {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

class Roster {
  constructor() {
    const table = /** @type {HTMLTableElement} */ (byId('roster'));
    this.body = table.tBodies[0];
    this.headings = Array.from(table.rows[0].cells);
    this.rows = Array.from(this.body.rows);
    this.texts = this.rows.map((row) => folded(Array.from(row.cells, (cell) => cell.textContent).join(' ')));
    this.search = /** @type {HTMLInputElement} */ (byId('search'));
    this.headings.forEach((heading) => heading.addEventListener('click', () => this.sort(heading)));
    this.search.addEventListener('input', () => this.filter());
    this.search.addEventListener('keydown', (event) => {
      if (event.key === 'Enter') this.links()[0]?.click();
    });
  }

  /** @param {HTMLTableCellElement} heading */
  sort(heading) {
    const sign = heading.ariaSort === 'ascending' ? -1 : 1;
    this.headings.forEach((other) => other.removeAttribute('aria-sort'));
    heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const keyed = this.rows.map((row) => {
      const cell = row.cells[heading.cellIndex];
      return { row, order: Number(cell.dataset.order ?? 0), text: cell.textContent ?? '' };
    });
    // Empty cells go last either way.
    keyed.sort(
      (one, other) =>
        sign * (one.order - other.order) ||
        Number(!one.text) - Number(!other.text) ||
        sign * compare(one.text, other.text),
    );
    this.body.replaceChildren(...keyed.map(({ row }) => row));
  }

  filter() {
    const words = folded(this.search.value).split(/\s+/);
    this.rows.forEach((row, index) => (row.hidden = !words.every((word) => this.texts[index].includes(word))));
    byId('shown').textContent = `${this.links().length} of ${this.rows.length}`;
  }

  /** @returns {HTMLAnchorElement[]} The students, as the table now shows them. */
  links() {
    return Array.from(this.body.querySelectorAll('tr:not([hidden]) a'));
  }
}
