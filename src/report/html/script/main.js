// Shows the class or one student, as the address says, and takes the page's shortcuts.

const roster = new Roster();
const classTitle = document.title;
/** @type {Legend} */
const legend = new Map(Object.entries(data('legend')));

/** Where the reader left the class's page, and the students of the list that they left it by. */
const departure = { scroll: 0, hash: '', links: /** @type {HTMLAnchorElement[]} */ ([]) };
/** The student who is shown, if any. */
let openAddress = '';
/** A link in the banner goes to its section, and not back to where the reader was. */
let isFollowingBanner = false;

/**
 * @param {string} hash
 * @returns {{ address: string, criterion?: string }}
 */
function parsed(hash) {
  const [kind, id, criterion] = hash.slice(1).split('/');
  // The browser encodes an id's letters outside ASCII. Unlike `decodeURIComponent`, this cannot throw.
  return { address: `${kind}/${id}`, criterion: new URLSearchParams(`id=${criterion ?? ''}`).get('id') || undefined };
}

/**
 * @param {string} address
 * @returns {HTMLElement}
 */
function pager(address) {
  const { links } = departure;
  const position = links.findIndex((link) => parsed(link.hash).address === address);
  /** @type {(id: string, label: string, key: string, href?: string) => HTMLElement} */
  const link = (id, label, key, href) => element('a', { id, href }, label, ' ', element('kbd', {}, key));
  return element(
    'nav',
    { class: 'pager', 'aria-label': 'Students' },
    link('back', 'Back to the class', 'Esc', departure.hash || '#top'),
    position >= 0 && [
      element('span', { class: 'quiet' }, `${position + 1} of ${links.length}`),
      link('previous', 'Previous', 'p', links[position - 1]?.hash),
      link('next', 'Next', 'n', links[position + 1]?.hash),
    ],
  );
}

/**
 * @param {Student} student
 * @param {string} address
 * @param {string | undefined} criterion
 */
function showStudent(student, address, criterion) {
  const page = new StudentPage(student, legend);
  if (departure.links.length === 0) departure.links = roster.links();
  byId('student').replaceChildren(pager(address), ...page.sections(criterion));
  [byId('class').hidden, byId('student').hidden] = [true, false];
  document.title = `${student.result.id} · ${classTitle}`;
  scrollTo(0, 0);
  byId('student').querySelector('h1')?.focus({ preventScroll: true });
  if (criterion) page.goTo(criterion);
}

/** @param {string} from The address of the student who was open. */
function showClass(from) {
  [byId('class').hidden, byId('student').hidden] = [false, true];
  byId('student').replaceChildren();
  document.title = classTitle;
  if ((location.hash || '#top') === (departure.hash || '#top') && !isFollowingBanner) {
    scrollTo(0, departure.scroll);
    departure.links.find((link) => parsed(link.hash).address === from)?.focus();
  } else {
    (document.getElementById(location.hash.slice(1)) ?? document.body).scrollIntoView();
  }
}

function route() {
  if (document.readyState === 'loading') return;
  const { address, criterion } = parsed(location.hash);
  const student = data(address);
  if (student) showStudent(student, address, criterion);
  else if (openAddress) showClass(openAddress);
  openAddress = student ? address : '';
  isFollowingBanner = false;
}

/** @param {MouseEvent} event */
function noteDeparture({ target }) {
  const link = target instanceof Element && target.closest('a');
  if (!link) return;
  isFollowingBanner = link.closest('.banner') !== null;
  if (!link.closest('#class')) return;
  const list = link.closest('.students, ul');
  const links = list ? Array.from(list.querySelectorAll('a')) : roster.links();
  Object.assign(departure, { scroll: scrollY, hash: location.hash, links });
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
  if (isSpokenFor(event)) return;
  if (openAddress) {
    document.getElementById({ Escape: 'back', p: 'previous', n: 'next' }[event.key] ?? '')?.click();
  } else if (event.key === '/') {
    event.preventDefault();
    roster.search.select();
    roster.search.focus();
  }
}

document.addEventListener('toggle', equipGroup, { capture: true });
document.addEventListener('click', noteDeparture);
document.addEventListener('keydown', takeShortcut);
addEventListener('hashchange', route);
// The students' data follows this script.
addEventListener('DOMContentLoaded', route);
