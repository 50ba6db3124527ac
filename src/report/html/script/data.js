// @ts-check
// The class's data, from the page itself or from `mazegrade review`. `class.rs` has the same types.

/** @typedef {{ score: number, comment: string, shared?: boolean }} Ruling */
/** @typedef {{ id: string, about: string, max: number, manual: boolean }} Described */

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string | null} name
 * @property {{ id: string, name?: string }[]} members
 * @property {number | null} score
 * @property {number} max
 * @property {{ text: string, tone: string }[]} tags
 * @property {string | null} language
 * @property {string[]} lost
 * @property {number} blocked
 * @property {string[]} review
 * @property {Record<string, number | null>} judged What the grader gave where it did not pass, or null for a review.
 * @property {Record<string, Ruling>} rulings By criterion.
 */

/**
 * @typedef {object} Group Students who made the same mistake.
 * @property {string} verdict
 * @property {number} cost
 * @property {string} message
 * @property {string[]} criteria The one at fault, and then the others that it costs or blocks.
 * @property {string[]} blocked
 * @property {string[]} students
 */

/**
 * @typedef {object} ClassData
 * @property {string} spec
 * @property {Record<string, Role>} legend
 * @property {Described[]} criteria
 * @property {Row[]} students
 * @property {Group[]} groups
 */

/** @typedef {{ student: string, criterion: string | null, ruling: Ruling | null, seen: (Ruling | null)[], shared: boolean }} Change */
/** @typedef {{ refusals: { place: number, why: string }[], students: Row[] }} Answer */

/** Stands for the total where a criterion's id would. */
const TOTAL = '';

/** A numbered list that `packing.rs` wrote into the page. A block is unpacked when it is first needed. */
class Pool {
  /** @param {string} name */
  constructor(name) {
    /** @type {HTMLElement[]} */
    this.blocks = Array.from(document.querySelectorAll(`script[data-pool="${name}"]`));
    /** @type {Map<HTMLElement, Promise<any[]>>} */
    this.unpacked = new Map();
  }

  /**
   * @param {number} number
   * @returns {Promise<any>}
   */
  async at(number) {
    const block = this.blocks.findLast(({ dataset }) => Number(dataset.first) <= number);
    if (!block) throw new Error('This report is incomplete. Grade the class again.');
    const values = this.unpacked.get(block) ?? unpack(block.textContent);
    this.unpacked.set(block, values);
    return (await values)[number - Number(block.dataset.first)];
  }
}

/**
 * @param {string} base64
 * @returns {Promise<any[]>}
 */
function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

/** `report.html`, which holds everything and can save nothing. */
class ReportFile {
  constructor() {
    this.students = new Pool('students');
    this.texts = new Pool('texts');
    this.losses = new Pool('losses');
    /** @type {string[]} */
    this.ids = [];
  }

  /** @returns {Promise<ClassData>} */
  async load() {
    /** @type {ClassData} */
    const data = await new Pool('class').at(0);
    this.ids = data.students.map(({ id }) => id);
    return data;
  }

  /**
   * @param {string} id
   * @returns {Promise<Student>}
   */
  async student(id) {
    const { result, problems, files } = await this.students.at(this.ids.indexOf(id));
    /** @type {(problem: Omit<Problem, 'losses'> & { losses: number }) => Promise<Problem>} */
    const withLosses = async (problem) => ({ ...problem, losses: await this.losses.at(problem.losses) });
    /** @type {(file: { name: string, text: number | null }) => Promise<SourceFile>} */
    const withText = async ({ name, text }) => ({ name, text: text === null ? null : await this.texts.at(text) });
    return { result, problems: await Promise.all(problems.map(withLosses)), files: await Promise.all(files.map(withText)) };
  }
}

/** `mazegrade review`. Each error's message is a sentence for the reader. */
class Server {
  /** Of the class, when it was last loaded. */
  version = 0;

  /** @returns {Promise<ClassData>} */
  async load() {
    const [version, data] = await this.ask('class');
    this.version = version;
    return data;
  }

  /** @returns {Promise<boolean>} */
  async hasChanged() {
    return (await this.ask('version')) !== this.version;
  }

  /**
   * @param {string} id
   * @returns {Promise<Student>}
   */
  student(id) {
    return this.ask('student', id);
  }

  /**
   * @param {Change[]} changes
   * @returns {Promise<Answer>}
   */
  rule(changes) {
    return this.ask('rulings', changes);
  }

  /** @returns {Promise<Document | null>} The page as it would be served now. */
  page() {
    // The page's policy lets no string become markup, which rules out `fetch` with a parser.
    return new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open('GET', '.');
      request.responseType = 'document';
      request.addEventListener('loadend', () => resolve(request.responseXML));
      request.send();
    });
  }

  /**
   * @param {string} path
   * @param {unknown} [question]
   * @returns {Promise<any>}
   */
  async ask(path, question) {
    const posted = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(question) };
    const response = await fetch(path, question === undefined ? {} : posted).catch(() => {
      throw new Error('`mazegrade review` has stopped. Start it again, and open the address that it prints.');
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
}

/** The class as it was last heard of. */
class Course {
  /** @type {ClassData} */
  data = { spec: '', legend: {}, criteria: [], students: [], groups: [] };
  /** @type {Map<string, Row>} In order of id. */
  rows = new Map();
  /** @type {Legend} */
  legend = new Map();

  /** @param {ReportFile | Server} source */
  constructor(source) {
    this.source = source;
  }

  async load() {
    this.data = await this.source.load();
    this.rows = new Map(this.data.students.map((row) => [row.id, row]));
    this.legend = new Map(Object.entries(this.data.legend));
  }

  /**
   * @param {string | undefined} id
   * @returns {Described | undefined}
   */
  criterion(id) {
    return this.data.criteria.find((criterion) => criterion.id === id);
  }

  /**
   * @param {string} criterion
   * @returns {number} The most that a ruling may give.
   */
  most(criterion) {
    if (criterion !== TOTAL) return this.criterion(criterion)?.max ?? 0;
    return twoPlaces(this.data.criteria.reduce((sum, { max }) => sum + max, 0));
  }

  /**
   * @param {string} student
   * @returns {string}
   */
  nameOf(student) {
    return this.rows.get(student)?.name ?? student;
  }

  /**
   * @param {string} student
   * @param {string} criterion
   * @returns {Ruling | null}
   */
  saved(student, criterion) {
    const rulings = this.rows.get(student)?.rulings ?? {};
    return Object.hasOwn(rulings, criterion) ? rulings[criterion] : null;
  }

  /**
   * @param {string} student
   * @param {string} criterion
   * @returns {number | null | undefined} The grader's score, or null for a review, unless the criterion passed.
   */
  missed(student, criterion) {
    const judged = this.rows.get(student)?.judged ?? {};
    return Object.hasOwn(judged, criterion) ? judged[criterion] : undefined;
  }
}

/**
 * @param {number} points
 * @returns {number}
 */
function twoPlaces(points) {
  return Math.round(points * 100) / 100;
}

/**
 * @param {...string} parts
 * @returns {string} A link within the page, such as `#student/s01/walls`.
 */
function addressOf(...parts) {
  return `#${parts.filter(Boolean).map(encodeURIComponent).join('/')}`;
}

/**
 * @param {string} hash
 * @returns {string[]}
 */
function partsOf(hash) {
  // Unlike `decodeURIComponent`, this cannot throw.
  /** @type {(part: string) => string} */
  const decoded = (part) => new URLSearchParams(`part=${part.replace(/[+&]/g, encodeURIComponent)}`).get('part') ?? '';
  return hash.slice(1).split('/').map(decoded);
}
