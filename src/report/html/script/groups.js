// @ts-check
// Students who made the same mistake, or whom the grader could not judge alike, ruled on together.

/** More would push the students far down the page. */
const GROUPS_AT_FIRST = 12;

class GroupLists {
  /** @type {Map<string, GroupView>} By what each shows, so that an open one outlives a change of the class. */
  views = new Map();

  /** @param {Drafts} drafts */
  constructor(drafts) {
    this.drafts = drafts;
    /** @type {Group[] | undefined} */
    this.groups = undefined;
  }

  update() {
    const { groups } = this.drafts.course.data;
    if (groups !== this.groups && JSON.stringify(groups) !== JSON.stringify(this.groups)) this.draw(groups);
    this.groups = groups;
    this.views.forEach((view) => view.update());
  }

  /** @param {Group[]} groups */
  draw(groups) {
    const keys = groups.map((group) => JSON.stringify(group));
    this.views = new Map(keys.map((key, at) => [key, this.views.get(key) ?? new GroupView(groups[at], this.drafts)]));
    const views = Array.from(this.views.values());
    const doubts = views.filter(({ group }) => group.verdict === 'review');
    const mistakes = views.filter(({ group }) => group.verdict !== 'review');
    byId('doubts').replaceChildren(...(doubts.length > 0 ? [element('h3', {}, 'For a person to judge'), groupCard(doubts)] : []));
    byId('mistakes').replaceChildren(
      element('h2', {}, 'Mistakes, the commonest first'),
      mistakes.length > 0 ? groupCard(mistakes) : element('p', { class: 'quiet' }, 'None to rule on.'),
    );
  }
}

/**
 * @param {GroupView[]} views
 * @returns {HTMLElement}
 */
function groupCard(views) {
  const roots = views.map(({ root }) => root);
  const rare = roots.splice(GROUPS_AT_FIRST);
  const more = rare.length > 0 && element('details', { class: 'more' }, element('summary', {}, `${rare.length} more`), rare);
  return element('div', { class: 'card' }, roots, more);
}

/** One line, which opens to the group's forms. */
class GroupView {
  /**
   * @param {Group} group
   * @param {Drafts} drafts
   */
  constructor(group, drafts) {
    this.group = group;
    this.drafts = drafts;
    /** @type {GroupRuling | undefined} */
    this.ruling = undefined;
    this.progress = tag('', 'pass');
    const { criteria, students, verdict, cost, message } = group;
    const others = criteria.length > 1 && element('span', { class: 'quiet' }, ` and ${criteria.length - 1} more`);
    const price = tag(verdict === 'review' ? 'review' : `−${cost}`, verdict);
    const summary = element(
      'summary',
      {},
      element('span', { class: 'size' }, counted(students.length, 'student')),
      element('span', { class: 'what' }, element('strong', {}, criteria[0]), others, ' ', price),
      element('span', { class: 'message' }, prose(message)),
      element('span', {}, this.progress),
    );
    this.root = element('details', { class: 'group' }, summary);
    this.root.addEventListener('toggle', () => {
      if (!this.ruling) this.root.append((this.ruling = new GroupRuling(group, drafts)).root);
      this.update();
    });
  }

  update() {
    const { students, criteria } = this.group;
    const ruled = students.filter((student) => this.drafts.ruling(student, criteria[0])).length;
    this.progress.hidden = ruled === 0;
    this.progress.textContent = ruled === students.length ? 'ruled' : `${ruled} ruled`;
    this.ruling?.update();
  }
}

/** A form for each criterion that the mistake costs. Only the members who are ticked get what is typed. */
class GroupRuling {
  /**
   * @param {Group} group
   * @param {Drafts} drafts
   */
  constructor(group, drafts) {
    this.group = group;
    this.drafts = drafts;
    this.ticked = new Set(group.students);
    /** @type {Map<string, Entry[]>} What a member had before being ticked, which unticking gives back. */
    this.replaced = new Map();
    this.forms = group.criteria.map((criterion) => new RulingForm(drafts, criterion, this.ticked));
    this.forms.forEach((form) => form.show(this.sharedEntry(form.criterion)));
    this.members = group.students.map((student) => this.member(student));
    const forms = this.forms.map(({ criterion, root }) => {
      const blocked = group.blocked.includes(criterion) && tag('blocked', 'blocked');
      return element('div', { class: 'named' }, element('span', {}, criterion, ' ', blocked), root);
    });
    const giveAll = button('Give full marks', () => this.giveAll());
    const first = group.students.find((student) => !drafts.ruling(student, group.criteria[0])) ?? group.students[0];
    const oneByOne = element('a', { href: addressOf('mark', group.criteria[0], first) }, 'Mark one by one');
    this.root = element(
      'div',
      { class: 'inside' },
      element('ul', { class: 'students members' }, this.members.map(({ root }) => root)),
      forms,
      element('p', { class: 'actions' }, giveAll, oneByOne),
    );
  }

  /**
   * @param {string} student
   * @returns {{ student: string, box: HTMLInputElement, own: HTMLElement, root: HTMLElement }}
   */
  member(student) {
    const name = this.drafts.course.nameOf(student);
    const box = element('input', { type: 'checkbox', 'aria-label': `Include ${name}` });
    box.addEventListener('change', () => (box.checked ? this.include(student) : this.leaveOut(student)));
    const link = element('a', { href: addressOf('student', student, this.group.criteria[0]), title: student }, name);
    const own = tag('', 'plain');
    return { student, box, own, root: element('li', {}, box, link, own) };
  }

  /**
   * @param {string} criterion
   * @returns {Entry} What was ruled for several of those who are ticked at once, if anything was.
   */
  sharedEntry(criterion) {
    const { drafts, group } = this;
    /** @type {(student: string) => boolean} */
    const shares = (student) => Boolean((drafts.of(student, criterion) ?? drafts.course.saved(student, criterion))?.shared);
    const sharer = Array.from(this.ticked).find((student) => shares(student) || group.students.length === 1);
    return sharer ? drafts.entry(sharer, criterion) : NO_ENTRY;
  }

  /** @param {string} student */
  include(student) {
    const { drafts, forms, ticked } = this;
    this.replaced.set(student, forms.map(({ criterion }) => drafts.entry(student, criterion)));
    ticked.add(student);
    // A ruling of the member's own gives way only to something that has been typed.
    const typed = forms.filter((form) => !isSameEntry(form.entry(), NO_ENTRY));
    drafts.put(typed.flatMap((form) => this.draftsOf(form.criterion, form.entry())));
  }

  /** @param {string} student */
  leaveOut(student) {
    const earlier = this.replaced.get(student);
    this.replaced.delete(student);
    this.ticked.delete(student);
    this.drafts.put(this.forms.map(({ criterion }, at) => ({ student, criterion, entry: earlier?.[at] ?? NO_ENTRY })));
  }

  giveAll() {
    const { drafts, forms } = this;
    forms.forEach((form) => form.show({ ...form.entry(), score: String(drafts.course.most(form.criterion)) }));
    drafts.put(forms.flatMap((form) => this.draftsOf(form.criterion, form.entry())));
  }

  /**
   * @param {string} criterion
   * @param {Entry} entry
   * @returns {Pick<Draft, 'student' | 'criterion' | 'entry' | 'shared'>[]}
   */
  draftsOf(criterion, entry) {
    return Array.from(this.ticked, (student) => ({ student, criterion, entry, shared: true }));
  }

  /** Unticks whoever has a ruling that is not the group's, unless the reader has ticked them in spite of it. */
  update() {
    const { drafts, ticked } = this;
    this.forms.forEach((form, at) => {
      /** @type {(student: string, entry: Entry | undefined) => boolean} */
      const has = (student, entry) => entry !== undefined && isSameEntry(drafts.entry(student, form.criterion), entry);
      const others = Array.from(ticked).filter((student) => !has(student, this.replaced.get(student)?.[at]));
      if (others.length > 0 && !others.some((student) => has(student, form.entry()))) form.show(this.sharedEntry(form.criterion));
      others.filter((student) => !has(student, form.entry())).forEach((student) => ticked.delete(student));
      form.showTrouble();
    });
    for (const { student, box, own } of this.members) {
      const differing = this.forms.filter((form) => !isSameEntry(drafts.entry(student, form.criterion), form.entry()));
      const scores = differing.map(({ criterion }) => drafts.entry(student, criterion).score).filter(Boolean);
      box.checked = ticked.has(student);
      own.hidden = scores.length === 0;
      own.textContent = `${box.checked ? 'replaces' : 'keeps'} ${scores.join(', ')}`;
    }
  }
}
