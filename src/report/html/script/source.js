// A student's files, with the lines that losses point to.

/** @typedef {{ name: string, text: string | null }} SourceFile */
/** @typedef {{ file: string, line: number }} Place */

class Listing {
  /**
   * Its lines are made when it is first opened. One that a loss points to starts open.
   * @param {SourceFile} file
   * @param {Loss[]} losses
   */
  constructor(file, losses) {
    this.file = file;
    this.losses = losses.filter((loss) => loss.place?.file === file.name);
    this.lines = element('div', { class: 'listing', tabindex: 0 });
    const marks = this.losses.length > 0 && tag(`${this.losses.length} marked`, 'fail');
    const summary = element('summary', {}, element('code', {}, file.name), ' ', marks);
    this.root = element('details', { class: 'file' }, summary, this.lines);
    this.root.addEventListener('toggle', () => this.fill());
    if (marks) this.open();
  }

  open() {
    this.fill();
    this.root.open = true;
  }

  fill() {
    if (this.lines.hasChildNodes()) return;
    if (this.file.text === null) {
      this.lines.append(element('p', { class: 'remark' }, 'Too long for this page. --sources writes out every source.'));
      return;
    }
    for (const [index, code] of this.file.text.replace(/\n$/, '').split('\n').entries()) {
      const line = index + 1;
      const losses = this.losses.filter((loss) => loss.place?.line === line);
      const marked = losses.length > 0 ? { class: 'line marked', tabindex: -1 } : { class: 'line' };
      this.lines.append(element('div', { ...marked, 'data-line': line }, code));
      this.lines.append(...losses.map((loss) => element('p', { class: 'remark' }, prose(loss.message))));
    }
  }

  /** @param {number} line */
  goTo(line) {
    this.open();
    const found = /** @type {HTMLElement} */ (this.lines.querySelector(`[data-line="${line}"]`) ?? this.lines);
    found.focus({ preventScroll: true });
    found.scrollIntoView({ block: 'center' });
  }
}
