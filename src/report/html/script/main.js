// Shows the class, one student or the marking view, as the address says, and takes the page's shortcuts.

const classTitle = document.title;
const { served } = document.body.dataset;
const course = new Course(served ? new Server() : new ReportFile());
const drafts = new Drafts(course, served ?? `${location.pathname} ${classTitle}`, () => {
  saver?.wake();
  update();
});
const saver = course.source instanceof Server ? new Saver(course.source, drafts, update) : undefined;
const [roster, groupLists, tray] = [new Roster(course), new GroupLists(drafts), new Tray(drafts)];

/** Where the reader left the class's page, and the list of students that they left it by. */
const departure = { scroll: 0, hash: '', list: '', students: /** @type {string[]} */ ([]) };
/** @typedef {{ page: StudentPage, chooser: RulingChooser, row: string }} Opened `row` is the JSON of the row that it shows. */
/** @type {Opened | undefined} The student who is shown, if any. */
let opened;
/** @type {MarkingView | undefined} It outlives a look at another view, so that undoing still works. */
let marking;
/** A link in the banner goes to its section, and not back to where the reader was. */
let isFollowingBanner = false;

/** Brings what is shown up to date with the class and the drafts. */
function update() {
  tray.update(saver?.fault);
  if (!byId('class').hidden) [roster, groupLists].forEach((part) => part.update());
  if (!byId('marking').hidden) marking?.update();
  if (opened) updateStudent(opened);
}

/** @param {string} view */
function reveal(view) {
  ['class', 'student', 'marking'].forEach((id) => (byId(id).hidden = id !== view));
  if (view === 'student') return;
  opened = undefined;
  byId('student').replaceChildren();
}

/**
 * The criterion of a student's form. Only the reader changes it, by choosing one or following a link to one.
 * @param {string} [choice]
 * @returns {string}
 */
function chosenCriterion(choice) {
  const key = `${drafts.prefix}criterion`;
  let chosen = choice ?? opened?.chooser.form.criterion;
  try {
    chosen ??= sessionStorage.getItem(key) ?? undefined;
    if (chosen !== TOTAL && !course.criterion(chosen)) chosen = criterionToMark(course);
    sessionStorage.setItem(key, chosen ?? TOTAL);
  } catch {
    // Without storage it lasts until a reload.
  }
  return chosen ?? criterionToMark(course) ?? TOTAL;
}

/**
 * @param {string} student
 * @param {string} criterion
 * @returns {HTMLElement}
 */
function pager(student, criterion) {
  const { students } = departure;
  const position = students.indexOf(student);
  /** @type {(id: string, label: string, key: string, href?: string) => HTMLElement} */
  const link = (id, label, key, href) => element('a', { id, href }, label, ' ', element('kbd', {}, key));
  /** @type {(other: string | undefined) => string | undefined} */
  const to = (other) => other && addressOf('student', other, criterion);
  return element(
    'nav',
    { class: 'pager', 'aria-label': 'Students' },
    link('back', 'Back to the class', 'Esc', departure.hash || '#top'),
    position >= 0 && [
      element('span', { class: 'quiet' }, `${position + 1} of ${students.length}`),
      link('previous', 'Previous', 'p', to(students[position - 1])),
      link('next', 'Next', 'n', to(students[position + 1])),
    ],
  );
}

/**
 * @param {string} id
 * @param {string} criterion Empty unless the link is to a loss.
 */
async function showStudent(id, criterion) {
  const { hash } = location;
  const row = JSON.stringify(course.rows.get(id));
  const student = await course.source.student(id).catch(showFailure);
  if (!student || location.hash !== hash) return;
  const page = new StudentPage(student, course);
  const chooser = new RulingChooser(drafts, id, chosenCriterion(criterion || undefined), (choice) => {
    // The links to a loss would bring its criterion back.
    chosenCriterion(choice);
    history.replaceState(null, '', addressOf('student', id));
    document.querySelector('.pager')?.replaceWith(pager(id, ''));
  });
  if (departure.students.length === 0) departure.students = Array.from(course.rows.keys());
  byId('student').replaceChildren(pager(id, criterion), ...page.sections(chooser.root));
  opened = { page, chooser, row };
  reveal('student');
  update();
  document.title = `${id} · ${classTitle}`;
  scrollTo(0, 0);
  byId('student').querySelector('h1')?.focus({ preventScroll: true });
  if (criterion) page.goTo(criterion);
}

/** @param {Error} error */
function showFailure({ message }) {
  tray.update(message);
}

/** @param {Opened} shown */
async function updateStudent(shown) {
  shown.chooser.update();
  const { id } = shown.page.result;
  const row = JSON.stringify(course.rows.get(id));
  if (row === shown.row) return;
  shown.row = row;
  const student = await course.source.student(id).catch(showFailure);
  if (student && shown.row === row) shown.page.rescore(student.result);
}

/**
 * @param {Described} criterion
 * @param {string | undefined} student
 */
function showMarking(criterion, student) {
  if (marking?.criterion.id !== criterion.id) {
    marking = new MarkingView(drafts, criterion);
    byId('marking').replaceChildren(marking.root);
  }
  reveal('marking');
  scrollTo(0, 0);
  marking.open(student);
}

function showClass() {
  const [isReturn, from] = [byId('class').hidden, opened?.page.result.id];
  reveal('class');
  update();
  document.title = classTitle;
  if (isReturn && (location.hash || '#top') === (departure.hash || '#top') && !isFollowingBanner) {
    scrollTo(0, departure.scroll);
    const links = Array.from(document.getElementById(departure.list)?.querySelectorAll('a') ?? []);
    links.find((link) => partsOf(link.hash)[1] === from && link.checkVisibility())?.focus();
  } else if (location.hash) {
    (document.getElementById(location.hash.slice(1)) ?? document.body).scrollIntoView();
  }
}

function route() {
  const [view, first, second] = partsOf(location.hash);
  const criterion = view === 'mark' && course.criterion(first ?? marking?.criterion.id ?? criterionToMark(course));
  if (view === 'student' && course.rows.has(first)) showStudent(first, course.criterion(second)?.id ?? '');
  else if (criterion) showMarking(criterion, second);
  else showClass();
  isFollowingBanner = false;
}

/**
 * At once, so that the next keystroke reaches the new view.
 * @param {string} hash
 */
function navigate(hash) {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  history.pushState(null, '', hash);
  route();
}

/** @param {MouseEvent} event */
function noteDeparture({ target }) {
  const link = target instanceof Element && target.closest('a');
  if (!link) return;
  isFollowingBanner = link.closest('.banner') !== null;
  if (!link.closest('#class')) return;
  const links = link.closest('.students, ul')?.querySelectorAll('a');
  const students = links ? Array.from(links, ({ hash }) => partsOf(hash)[1]) : roster.found.map(({ id }) => id);
  Object.assign(departure, { scroll: scrollY, hash: location.hash, list: link.closest('section')?.id, students });
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
  if (!byId('marking').hidden) {
    if (event.key === 'Escape' && !event.isComposing) navigate('#top');
    else marking?.press(event);
  } else if (event.target instanceof HTMLElement && event.target.matches('#student .override input') && ['Enter', 'Escape'].includes(event.key)) {
    // Out of the field, the letters are shortcuts again.
    if (!event.isComposing) event.target.blur();
  } else if (isSpokenFor(event)) {
    return;
  } else if (event.key === 'm') {
    event.preventDefault();
    navigate(opened?.chooser.form.criterion ? addressOf('mark', opened.chooser.form.criterion, opened.page.result.id) : '#mark');
  } else if (opened && event.key === 'r') {
    event.preventDefault();
    opened.chooser.form.score.focus();
    opened.chooser.form.score.select();
  } else if (opened) {
    document.getElementById({ Escape: 'back', p: 'previous', n: 'next' }[event.key] ?? '')?.click();
  } else if (event.key === '/') {
    event.preventDefault();
    roster.search.select();
    roster.search.focus();
    roster.bringIntoView();
  }
}

async function start() {
  await course.load();
  drafts.recall();
  document.addEventListener('click', noteDeparture);
  document.addEventListener('keydown', takeShortcut);
  addEventListener('hashchange', route);
  // With a server, each tab sends its own drafts. Without one, each offers them all for copying.
  addEventListener('storage', () => {
    if (saver) return;
    drafts.recall();
    update();
  });
  route();
  update();
  document.body.dataset.ready = 'true';
  saver?.run();
}

start().catch(showFailure);
