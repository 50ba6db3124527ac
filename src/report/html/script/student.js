// One student's page, made from the JSON that `student.rs` writes.

/** @typedef {{ was: number, comment: string }} Overridden */
/** @typedef {{ message: string, hint?: string, place?: Place, code: string | null, hidden?: boolean, witness?: Witness, turns: Turn[], caveat: string | null }} Loss */
/** @typedef {{ criteria: string[], is_extra: boolean, losses: Loss[] }} Problem */
/** @typedef {{ id: string, verdict: string, score: number, max: number, extra?: boolean, message: string, overridden?: Overridden }} Criterion */

/**
 * @typedef {object} Result
 * @property {string} id
 * @property {string} [name]
 * @property {string} status
 * @property {number} score
 * @property {number} max
 * @property {boolean} provisional
 * @property {string} [compiler]
 * @property {string} [error]
 * @property {{ penalty: number, days?: number }} [late]
 * @property {Overridden} [overridden]
 * @property {string[]} notes
 * @property {Criterion[]} criteria
 */

/**
 * @typedef {object} Student
 * @property {Result} result
 * @property {Problem[]} problems
 * @property {SourceFile[]} files
 */

/** @type {Record<string, string>} */
const STOPPAGES = {
  'grader-error': 'The grader failed, which says nothing about the program',
  'no-source': 'There is no source to grade',
  'build-failed': 'The program does not build',
};

class StudentPage {
  /**
   * @param {Student} student
   * @param {Course} course
   */
  constructor(student, course) {
    this.student = student;
    this.result = student.result;
    this.course = course;
    const losses = student.problems.flatMap((problem) => problem.losses);
    this.listings = student.files.map((file) => new Listing(file, losses));
    /** @type {(() => void)[]} Each draws anew a part that a ruling changes. */
    this.scored = [];
    this.cards = student.problems.map((problem) => this.problem(problem));
  }

  /**
   * Takes the result of a ruling, and leaves the replays and the form as they are.
   * @param {Result} result
   */
  rescore(result) {
    this.result = result;
    this.scored.forEach((draw) => draw());
  }

  /**
   * @param {() => Child} content
   * @returns {HTMLElement} A part that follows the rulings.
   */
  following(content) {
    const part = element('div', {}, content());
    this.scored.push(() => part.replaceChildren(...element('div', {}, content()).childNodes));
    return part;
  }

  /**
   * @param {HTMLElement} form
   * @returns {HTMLElement[]}
   */
  sections(form) {
    const { cards } = this;
    const notes = () => this.result.notes.map((note) => element('li', {}, prose(note)));
    const parts = [
      this.following(() => this.heading()),
      this.stoppage(),
      section('Losses', cards.length > 0 && cards),
      section(['Ruling ', element('kbd', {}, 'r')], form),
      this.result.status !== 'grader-error' && this.following(() => section('Rubric', this.rubric())),
      this.following(() => section('Notes', notes().length > 0 && element('ul', { class: 'card list' }, notes()))),
      this.source(),
    ];
    return parts.filter((part) => part !== false);
  }

  /**
   * @param {Described} criterion
   * @returns {HTMLElement[]} What a person needs in order to score it.
   */
  evidence({ id, manual }) {
    this.listings.forEach((listing) => listing.open());
    const error = this.stoppage();
    const parts = [error, !manual && (this.cardOf(id) ?? false), this.source()].filter((part) => part !== false);
    return parts.length > 0 ? parts : [element('p', { class: 'quiet' }, 'There is nothing to show.')];
  }

  /** @returns {HTMLElement | false} */
  stoppage() {
    const { status, error } = this.result;
    const remedy = status !== 'build-failed' && element('p', { class: 'callout' }, 'Only a ruling on the total makes this grade final.');
    return section(STOPPAGES[status], error && [element('pre', { class: 'card padded' }, error), remedy]);
  }

  /** @returns {HTMLElement | false} */
  source() {
    const { listings } = this;
    return section('Source', listings.length > 0 && element('div', { class: 'card' }, listings.map(({ root }) => root)));
  }

  /** @returns {HTMLElement} */
  heading() {
    const { id, name, compiler, score, max } = this.result;
    const row = this.course.rows.get(id);
    const outOf = element('span', { class: 'quiet' }, ` / ${max}`);
    return element(
      'header',
      { class: 'who' },
      element(
        'div',
        {},
        element('h1', { tabindex: -1 }, element('bdi', {}, name ?? id)),
        row && row.members.length > 0 && element('p', {}, membersOf(row)),
        element('p', { class: 'quiet' }, name && [element('code', {}, id), compiler && ' · '], compiler),
      ),
      element(
        'div',
        { class: 'grade' },
        element('p', { class: 'score' }, row?.score === null ? 'No score' : [score, outOf]),
        element('p', {}, row?.tags.map(({ text, tone }) => tag(text, tone))),
      ),
    );
  }

  /**
   * @param {Problem} problem
   * @returns {HTMLElement}
   */
  problem({ criteria, losses, is_extra }) {
    const scored = () => this.result.criteria.filter(({ id }) => criteria.includes(id));
    const title = () => {
      const judged = scored().filter(({ verdict }) => verdict !== 'blocked');
      const titles = judged.map(({ id, verdict, score, max }) => {
        const points = tag(verdict === 'review' ? 'review' : `${score} / ${max}`, is_extra ? 'plain' : verdict);
        return element('span', {}, id, ' ', points, this.overrides(id) && [' ', tag('overridden', 'plain')]);
      });
      return element('h3', {}, titles.length > 0 ? titles : 'Could not be checked', is_extra && tag('extra credit', 'plain'));
    };
    const blocks = () => {
      const blocked = scored().filter(({ verdict }) => verdict === 'blocked').map(({ id }) => id);
      return blocked.length > 0 && element('p', { class: 'quiet' }, `Because of this, these could not be checked: ${blocked.join(', ')}.`);
    };
    return element(
      'article',
      { class: 'card padded problem', tabindex: -1 },
      this.following(title),
      losses.length > 0 ? losses.map((loss) => this.loss(loss, is_extra)) : element('p', {}, scored()[0].message),
      this.following(blocks),
    );
  }

  /**
   * @param {Loss} loss
   * @param {boolean} isExtra Extra credit that was not earned is no mistake, so its replay is folded away.
   * @returns {HTMLElement}
   */
  loss({ message, hint, place, code, hidden, witness, turns, caveat }, isExtra) {
    const replay = witness && witness.steps.length > 0 && new Replay(witness, turns, this.course.legend).root;
    return element(
      'div',
      { class: 'loss' },
      element('p', {}, prose(message), ' ', hidden && tag('hidden from the student', 'plain')),
      hint && element('p', { class: 'quiet' }, prose(`Hint: ${hint}`)),
      caveat && element('p', { class: 'callout' }, prose(caveat)),
      place && element('p', { class: 'place' }, this.pointer(place), element('code', {}, code)),
      replay && isExtra ? element('details', {}, element('summary', {}, 'Replay'), replay) : replay,
    );
  }

  /**
   * @param {Place} place
   * @returns {Child}
   */
  pointer({ file, line }) {
    const listing = this.listings.find((listing) => listing.file.name === file);
    return listing ? button(`${file}:${line}`, () => listing.goTo(line), { class: 'link' }) : `${file}:${line}`;
  }

  /**
   * @param {string} criterion
   * @returns {Overridden | undefined} Scoring a manual criterion overrides nothing.
   */
  overrides(criterion) {
    return this.course.criterion(criterion)?.manual ? undefined : this.result.criteria.find(({ id }) => id === criterion)?.overridden;
  }

  /** @returns {HTMLElement} */
  rubric() {
    const { criteria, late, score, max, provisional } = this.result;
    /** @type {(title: Child | Child[], verdict: Child, points: string, ...about: (Child | Child[])[]) => HTMLElement} */
    const row = (title, verdict, points, ...about) =>
      element(
        'tr',
        {},
        element('th', { scope: 'row' }, title),
        element('td', {}, verdict),
        element('td', { class: 'number' }, points),
        element('td', { class: 'quiet about' }, ...about),
      );
    const rows = criteria.map((criterion) => {
      const { id, verdict, extra, message } = criterion;
      const name = this.cardOf(id) ? button(id, () => this.goTo(id), { class: 'link' }) : id;
      const title = [name, extra && element('span', { class: 'quiet' }, ' extra')];
      const overridden = this.overrides(id);
      const own = message !== overridden?.comment && prose(message);
      const points = `${criterion.score} / ${criterion.max}`;
      return row(title, tag(verdict, verdict), points, own, overrideNote(overridden));
    });
    const lateness = late?.days ? `Days late: ${late.days}` : 'The download does not say how late.';
    const totals = [
      late && row('Late penalty', null, late.penalty > 0 ? `−${late.penalty}` : '0', lateness),
      row('Total', provisional && tag('provisional', 'review'), `${score} / ${max}`, overrideNote(this.result.overridden)),
    ];
    const table = element('table', { class: 'rubric' }, element('tbody', {}, rows), element('tfoot', {}, totals));
    return element('div', { class: 'card scrolls' }, table);
  }

  /**
   * @param {string} criterion
   * @returns {HTMLElement | undefined}
   */
  cardOf(criterion) {
    return this.cards[this.student.problems.findIndex(({ criteria }) => criteria.includes(criterion))];
  }

  /**
   * Moves to a criterion's loss, and onto its replay if it has one.
   * @param {string} criterion
   */
  goTo(criterion) {
    const card = this.cardOf(criterion);
    if (!card) return;
    const replay = /** @type {HTMLElement | null} */ (card.querySelector('.loss > .replay'));
    (replay ?? card).focus({ preventScroll: true });
    card.scrollIntoView({ block: 'nearest' });
  }
}

/**
 * @param {Child | Child[]} title
 * @param {Child | Child[]} content
 * @returns {HTMLElement | false} False where there is no content.
 */
function section(title, content) {
  return Boolean(content) && element('section', {}, element('h2', {}, title), content);
}

/**
 * @param {Overridden | undefined} overridden
 * @returns {Child}
 */
function overrideNote(overridden) {
  return overridden && element('p', {}, tag('overridden', 'plain'), ` Was ${overridden.was}. ${overridden.comment}`);
}
