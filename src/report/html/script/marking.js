// @ts-check
// Takes one criterion through the class, by keyboard.

const MOST_EARLIER_COMMENTS = 12;
const MARKING_KEYS = [
  ['Enter', 'Next student'],
  ['Shift Enter', 'Previous student'],
  ['↓ ↑', 'An earlier comment'],
  ['PgDn PgUp', 'Scroll the work'],
  ['Ctrl Z', 'Undo'],
  ['Esc', 'Back to the class'],
];

/**
 * @param {Course} course
 * @returns {string | undefined} The criterion that most needs a person.
 */
function criterionToMark({ data, rows }) {
  const waiting = new Set(Array.from(rows.values()).flatMap(({ review }) => review));
  const manual = data.criteria.filter((criterion) => criterion.manual);
  const awaited = [...manual, ...data.criteria].find(({ id }) => waiting.has(id));
  return (awaited ?? manual[0])?.id ?? data.groups[0]?.criteria[0] ?? data.criteria[0]?.id;
}

class MarkingView {
  /** @type {{ student: string, before: Entry, after: Entry }[]} One for each visit that changed something. */
  history = [];
  /** @type {Sheet | undefined} */
  sheet = undefined;
  /** @type {Map<string, { link: HTMLElement, score: HTMLElement }>} By student, in the order of marking. */
  queue = new Map();

  /**
   * @param {Drafts} drafts
   * @param {Described} criterion
   */
  constructor(drafts, criterion) {
    this.drafts = drafts;
    this.course = drafts.course;
    this.criterion = criterion;
    const options = this.course.data.criteria.map(({ id }) => element('option', { selected: id === criterion.id }, id));
    const choice = element('select', { 'aria-label': 'Criterion' }, options);
    choice.addEventListener('change', () => (location.hash = addressOf('mark', choice.value)));
    this.bar = element('progress');
    this.count = element('span', { id: 'progress', role: 'status' });
    this.undoButton = button('Undo', () => this.undo());
    const buttons = [this.undoButton, button('Previous', () => this.step(-1)), button('Next', () => this.step(1))];
    this.place = element('div', { class: 'sheet' }, element('p', { class: 'quiet' }, 'Everyone passed this criterion.'));
    this.list = element('nav', { class: 'queue card', 'aria-label': 'Students', tabindex: -1 });
    const toolbar = element('div', { class: 'toolbar' }, choice, this.bar, this.count, buttons);
    this.root = element('div', { class: 'desk' }, toolbar, this.place, this.list);
    this.update();
  }

  /** @param {string | undefined} wanted By default, the first who is due. */
  open(wanted) {
    const student = wanted && this.course.rows.has(wanted) ? wanted : (this.unmarked()[0] ?? this.students()[0]);
    if (student === undefined) return;
    history.replaceState(null, '', addressOf('mark', this.criterion.id, student));
    this.record();
    this.queue.get(this.sheet?.student ?? '')?.link.removeAttribute('aria-current');
    this.sheet = new Sheet(this.drafts, this.criterion, student);
    this.place.replaceWith(this.sheet.root);
    this.place = this.sheet.root;
    this.update();
    this.queue.get(student)?.link.setAttribute('aria-current', 'true');
    this.queue.get(student)?.link.scrollIntoView({ block: 'nearest' });
    document.title = `${this.course.nameOf(student)} · ${this.criterion.id}`;
    this.sheet.form.score.focus();
    this.sheet.form.score.select();
  }

  /** @returns {string[]} */
  students() {
    return Array.from(this.queue.keys());
  }

  /** @returns {string[]} Those whose grade waits for a person come first. */
  unmarked() {
    const { drafts, course, criterion } = this;
    const unmarked = this.students().filter((student) => !drafts.ruling(student, criterion.id));
    const waits = (/** @type {string} */ student) => Number(course.missed(student, criterion.id) === null);
    return unmarked.sort((one, other) => waits(other) - waits(one));
  }

  /**
   * At once, and not when the address changes, so that the next keystroke is the next student's.
   * @param {string | undefined} student
   */
  go(student) {
    if (student === undefined) return;
    history.pushState(null, '', addressOf('mark', this.criterion.id, student));
    this.open(student);
  }

  /** @param {1 | -1} way After the last student comes the first who was passed over. */
  step(way) {
    const { sheet } = this;
    if (!sheet) return;
    if (!sheet.form.isFinished()) {
      sheet.form.score.focus();
      sheet.form.score.select();
      return;
    }
    const students = this.students();
    const passedOver = way > 0 ? this.unmarked().find((student) => student !== sheet.student) : undefined;
    this.go(students[students.indexOf(sheet.student) + way] ?? passedOver);
  }

  /** Ends the visit to a student, as far as undoing goes. */
  record() {
    const change = this.sheet?.takeChange();
    if (change) this.history.push(change);
  }

  undo() {
    const { drafts, criterion } = this;
    this.record();
    const change = this.history.pop();
    if (!change) return;
    const { student, before, after } = change;
    // What has been ruled elsewhere since is not this page's to take back.
    if (isSameEntry(drafts.entry(student, criterion.id), after)) drafts.put([{ student, criterion: criterion.id, entry: before }]);
    this.go(student);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target, shiftKey, ctrlKey, metaKey } = event;
    const isOn = (/** @type {string} */ selector) => target instanceof Element && target.matches(selector);
    if (event.isComposing || isOn('select')) return;
    if ((ctrlKey || metaKey) && key === 'z') this.undo();
    else if (key === 'Enter' && !isOn('a, button, summary')) this.step(shiftKey ? -1 : 1);
    else if (key === 'PageDown' || key === 'PageUp') this.sheet?.scroll(key === 'PageDown' ? 1 : -1);
    else if ((key === 'ArrowDown' || key === 'ArrowUp') && isOn('.override input')) this.sheet?.browse(key === 'ArrowDown' ? 1 : -1);
    else return;
    event.preventDefault();
  }

  update() {
    const { drafts, course, criterion } = this;
    /** @type {(student: string) => boolean} */
    const isDue = (student) =>
      this.queue.has(student) ||
      student === this.sheet?.student ||
      course.missed(student, criterion.id) !== undefined ||
      course.saved(student, criterion.id) !== null;
    const students = Array.from(course.rows.keys()).filter(isDue);
    if (students.join('\n') !== this.students().join('\n')) this.drawQueue(students);
    let marked = 0;
    for (const [student, { score }] of this.queue) {
      const ruling = drafts.ruling(student, criterion.id);
      const shown = ruling ? String(ruling.score) : ruling === null ? '' : '?';
      if (score.textContent !== shown) score.textContent = shown;
      if (ruling) marked++;
    }
    [this.bar.max, this.bar.value] = [Math.max(students.length, 1), marked];
    this.count.textContent = marked === students.length ? `All ${marked} marked` : `${marked} of ${students.length} marked`;
    this.sheet?.update();
    this.undoButton.disabled = this.history.length === 0 && !this.sheet?.hasChanged();
  }

  /** @param {string[]} students */
  drawQueue(students) {
    /** @type {(student: string) => { link: HTMLElement, score: HTMLElement }} */
    const item = (student) => {
      const score = element('span', { class: 'number' });
      const href = addressOf('mark', this.criterion.id, student);
      return { score, link: element('a', { href, title: student, tabindex: -1 }, element('bdi', {}, this.course.nameOf(student)), score) };
    };
    this.queue = new Map(students.map((student) => [student, this.queue.get(student) ?? item(student)]));
    this.list.replaceChildren(...Array.from(this.queue.values(), ({ link }) => link));
  }
}

/** One student's work beside the form for one criterion. */
class Sheet {
  /**
   * @param {Drafts} drafts
   * @param {Described} criterion
   * @param {string} student
   */
  constructor(drafts, criterion, student) {
    this.drafts = drafts;
    this.criterion = criterion;
    this.student = student;
    this.form = new RulingForm(drafts, criterion.id, student);
    /** As the visit found it, and as the reader last left it. */
    this.before = drafts.entry(student, criterion.id);
    this.after = this.before;
    this.earlier = earlierComments(drafts, criterion.id, student);
    /** Which of those the arrows have reached, and what was in the form before the first. */
    this.browsing = { at: -1, typed: this.before, keepsScore: false };
    this.choices = this.earlier.map((entry) => this.choice(entry));
    this.grade = element('p', { class: 'standing' });
    this.work = element('div', { class: 'work', tabindex: 0, role: 'region', 'aria-label': 'The work' });
    this.form.onEntry = (entry) => (this.after = entry);
    this.form.root.addEventListener('input', () => this.point(-1));
    this.root = element('div', { class: 'sheet' }, this.panel(), this.work);
    this.showWork();
  }

  /** @returns {HTMLElement} */
  panel() {
    const { drafts, criterion, student } = this;
    const row = drafts.course.rows.get(student);
    const given = drafts.course.missed(student, criterion.id);
    const keys = MARKING_KEYS.map(([key, does]) => [element('dt', {}, element('kbd', {}, key)), element('dd', {}, does)]);
    return element(
      'div',
      { class: 'panel card padded' },
      element('h1', {}, element('a', { href: addressOf('student', student, criterion.id), tabindex: -1 }, drafts.course.nameOf(student))),
      element('p', { class: 'quiet' }, row?.name && element('code', {}, student), ' ', row && membersOf(row)),
      this.grade,
      element('h2', {}, criterion.id, typeof given === 'number' && element('span', { class: 'quiet' }, ` · the grader gave ${given}`)),
      element('p', { class: 'about' }, prose(criterion.about)),
      this.form.root,
      this.choices.length > 0 && [element('h3', {}, 'Earlier comments'), element('div', { class: 'earlier' }, this.choices)],
      element('dl', { class: 'shortcuts' }, keys.flat()),
    );
  }

  /**
   * @param {Entry} entry
   * @returns {HTMLElement}
   */
  choice(entry) {
    const use = () => {
      this.form.enter(entry);
      this.form.comment.focus();
    };
    const made = button('', use, { tabindex: -1 });
    made.append(element('span', { class: 'number' }, entry.score), element('span', {}, entry.comment));
    return made;
  }

  /** @param {1 | -1} way From the comment's field it keeps a score that has been typed. */
  browse(way) {
    const { form, browsing } = this;
    if (browsing.at < 0) {
      browsing.typed = form.entry();
      browsing.keepsScore = document.activeElement === form.comment && form.score.value !== '';
    }
    const at = Math.max(-1, Math.min(browsing.at + way, this.earlier.length - 1));
    if (at === browsing.at) return;
    const entry = this.earlier[at] ?? browsing.typed;
    this.point(at);
    form.enter(browsing.keepsScore ? { ...entry, score: browsing.typed.score } : entry);
    if (document.activeElement === form.score) form.score.select();
  }

  /** @param {number} at */
  point(at) {
    this.browsing.at = at;
    this.choices.forEach((choice, index) => (choice.ariaCurrent = String(index === at)));
    this.choices[at]?.scrollIntoView({ block: 'nearest' });
  }

  /** @param {1 | -1} way */
  scroll(way) {
    this.work.scrollBy(0, way * this.work.clientHeight * 0.85);
  }

  async showWork() {
    const { course } = this.drafts;
    try {
      const page = new StudentPage(await course.source.student(this.student), course);
      this.work.replaceChildren(...page.evidence(this.criterion));
    } catch (error) {
      this.work.replaceChildren(element('p', { class: 'callout' }, prose(/** @type {Error} */ (error).message)));
    }
  }

  /** @returns {boolean} */
  hasChanged() {
    return !isSameEntry(this.before, this.after);
  }

  /** @returns {{ student: string, before: Entry, after: Entry } | undefined} */
  takeChange() {
    const { student, before, after } = this;
    const change = this.hasChanged() ? { student, before, after } : undefined;
    this.before = after;
    return change;
  }

  update() {
    this.form.update();
    const row = this.drafts.course.rows.get(this.student);
    const total = this.drafts.course.saved(this.student, TOTAL) && 'A person has set the total, so this score does not change it.';
    const score = typeof row?.score === 'number' ? `${row.score} / ${row.max}` : 'No score';
    const tags = row?.tags.map(({ text, tone }) => tag(text, tone)) ?? [];
    this.grade.replaceChildren(element('strong', {}, score), ...tags, total ?? '');
  }
}

/**
 * @param {Drafts} drafts
 * @param {string} criterion
 * @param {string} except
 * @returns {Entry[]} What the other students have been told, the commonest first.
 */
function earlierComments(drafts, criterion, except) {
  /** @type {Map<string, { ruling: Ruling, uses: number }>} */
  const found = new Map();
  for (const student of drafts.course.rows.keys()) {
    const ruling = student !== except && drafts.ruling(student, criterion);
    if (ruling && ruling.comment) found.set(ruling.comment, { ruling, uses: 1 + (found.get(ruling.comment)?.uses ?? 0) });
  }
  const latestFirst = Array.from(found.values()).reverse();
  return latestFirst.sort((one, other) => other.uses - one.uses).slice(0, MOST_EARLIER_COMMENTS).map(({ ruling }) => entryOf(ruling));
}
