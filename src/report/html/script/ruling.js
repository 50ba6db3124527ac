// The fields in which a score and a comment are typed.

/** Every keystroke becomes a draft for each of its students. */
class RulingForm {
  /**
   * @param {Drafts} drafts
   * @param {string} criterion
   * @param {string | Set<string>} whom One student, or those of a group who are ticked.
   */
  constructor(drafts, criterion, whom) {
    this.drafts = drafts;
    this.criterion = criterion;
    this.whom = whom;
    /** @type {Map<string, Ruling | null>} Each student's ruling when the typing began. */
    this.before = new Map();
    /** @type {(entry: Entry) => void} */
    this.onEntry = () => {};
    const about = criterion || 'the total';
    const most = drafts.course.most(criterion);
    const field = { type: 'text', autocomplete: 'off' };
    this.score = element('input', { ...field, class: 'points', inputmode: 'decimal', 'aria-label': `Score for ${about}` });
    this.comment = element('input', { ...field, class: 'comment', placeholder: 'Students see this' });
    this.withdraw = button('Clear', () => this.enter(NO_ENTRY), { class: 'link', tabindex: -1 });
    this.trouble = element('p', { class: 'trouble', role: 'alert' });
    this.root = element(
      'div',
      { class: 'override' },
      element(
        'div',
        { class: 'fields' },
        element('label', {}, 'Score', this.score, `of ${most}`),
        element('label', { class: 'wide' }, 'Comment', this.comment),
        this.withdraw,
      ),
      this.trouble,
    );
    this.root.addEventListener('input', () => this.enter(this.entry()));
    this.root.addEventListener('focusout', () => this.before.clear());
  }

  /** @returns {string[]} */
  students() {
    return typeof this.whom === 'string' ? [this.whom] : Array.from(this.whom);
  }

  /** @returns {Entry} */
  entry() {
    return { score: this.score.value, comment: this.comment.value };
  }

  /** @param {Entry} entry */
  enter(entry) {
    const { drafts, criterion, before } = this;
    this.show(entry);
    this.onEntry(entry);
    for (const student of this.students().filter((student) => !before.has(student))) {
      const draft = drafts.of(student, criterion);
      const ruling = drafts.ruling(student, criterion);
      before.set(student, ruling === undefined ? (draft?.before ?? null) : ruling);
    }
    const shared = typeof this.whom !== 'string';
    drafts.put(this.students().map((student) => ({ student, criterion, entry, shared, before: before.get(student) })));
  }

  /**
   * Leaves alone what is being typed, unless it would mean something else.
   * @param {Entry} entry
   */
  show(entry) {
    if (!isSameEntry(entry, this.entry())) [this.score.value, this.comment.value] = [entry.score, entry.comment];
    this.withdraw.disabled = isSameEntry(entry, NO_ENTRY);
  }

  /** Follows the drafts and the rulings of its one student. */
  update() {
    this.show(this.drafts.entry(this.students()[0], this.criterion));
    this.showTrouble();
  }

  showTrouble() {
    const { drafts, criterion } = this;
    const students = this.students();
    const troubles = students.flatMap((student) => drafts.of(student, criterion) ?? []).map((draft) => drafts.trouble(draft));
    const trouble = students.length > 0 ? troubles.find(Boolean) : 'Tick the students to rule on.';
    this.trouble.textContent = trouble ?? '';
    this.score.ariaInvalid = String(!this.isFinished());
  }

  /** @returns {boolean} */
  isFinished() {
    return rulingOf(this.entry(), this.drafts.course.most(this.criterion)) !== undefined;
  }
}

/** A student's form. Its criterion stays from one student to the next, until the reader chooses another. */
class RulingChooser {
  /**
   * @param {Drafts} drafts
   * @param {string} student
   * @param {string} criterion
   * @param {(criterion: string) => void} onChoice
   */
  constructor(drafts, student, criterion, onChoice) {
    const ids = [...drafts.course.data.criteria.map(({ id }) => id), TOTAL];
    const options = ids.map((id) => element('option', { value: id, selected: id === criterion }, id || 'the total'));
    const choice = element('select', {}, options);
    this.about = element('span', { class: 'quiet' });
    this.form = new RulingForm(drafts, criterion, student);
    const heading = element('div', { class: 'fields' }, element('label', {}, 'Set', choice), this.about);
    this.root = element('div', { class: 'card padded chooser' }, heading, this.form.root);
    choice.addEventListener('change', () => {
      const form = new RulingForm(drafts, choice.value, student);
      this.form.root.replaceWith(form.root);
      this.form = form;
      this.update();
      onChoice(choice.value);
    });
  }

  update() {
    const { drafts, criterion } = this.form;
    const about = drafts.course.criterion(criterion)?.about ?? 'The whole grade, in place of every criterion and of any late penalty.';
    this.about.replaceChildren(element('span', { class: 'about' }, prose(about)));
    this.form.update();
  }
}
