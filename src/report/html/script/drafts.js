// @ts-check
// What has been typed and is not in `overrides.toml` yet. The browser keeps it through a reload.

/** @typedef {{ score: string, comment: string }} Entry A form's two fields, as typed. */

/**
 * @typedef {object} Draft
 * @property {string} student
 * @property {string} criterion
 * @property {Entry} entry
 * @property {boolean} shared It was typed for a group.
 * @property {Ruling | null} before What stands while the entry is unfinished.
 * @property {(Ruling | null)[]} seen The rulings that it may replace.
 * @property {string} [refusal] Why the server would not take it.
 */

/** @type {Entry} */
const NO_ENTRY = { score: '', comment: '' };

/**
 * @param {Ruling | null} ruling
 * @returns {Entry}
 */
function entryOf(ruling) {
  return ruling ? { score: String(ruling.score), comment: ruling.comment } : NO_ENTRY;
}

/**
 * @param {Entry} entry
 * @param {number} most
 * @returns {Ruling | null | undefined} Null for an empty entry, and undefined for an unfinished one.
 */
function rulingOf(entry, most) {
  const typed = entry.score.normalize('NFKC').trim().replace(',', '.');
  const comment = entry.comment.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (typed === '' && comment === '') return null;
  const isScore = /^(\d+\.?\d*|\.\d+)$/.test(typed) && Number(typed) <= most;
  return isScore ? { score: twoPlaces(Number(typed)), comment } : undefined;
}

/**
 * @param {Ruling | null | undefined} one
 * @param {Ruling | null | undefined} other
 * @returns {boolean}
 */
function isSameRuling(one, other) {
  return one && other ? one.score === other.score && one.comment === other.comment : one === other;
}

/**
 * @param {Entry} one
 * @param {Entry} other
 * @returns {boolean} Whether they mean the same, as `4,50` and `4.5` do.
 */
function isSameEntry(one, other) {
  const [ruling, otherRuling] = [rulingOf(one, Infinity), rulingOf(other, Infinity)];
  if (ruling === undefined) return one.score === other.score && one.comment === other.comment;
  return isSameRuling(ruling, otherRuling);
}

class Drafts {
  /** @type {Map<string, Draft>} By key in the browser's storage, where each is apart so that tabs overwrite nothing. */
  all = new Map();
  /** False once the browser has refused to store one. */
  areKept = true;

  /**
   * @param {Course} course
   * @param {string} scope Tells this class's drafts from any other's.
   * @param {() => void} onChange
   */
  constructor(course, scope, onChange) {
    this.course = course;
    this.prefix = `mazegrade draft 1 ${JSON.stringify(scope)} `;
    this.onChange = onChange;
  }

  /** Takes up what earlier pages left, and drops what has since reached the overrides. */
  recall() {
    try {
      const kept = Object.entries(localStorage).filter(([key]) => key.startsWith(this.prefix));
      this.all = new Map(kept.sort().map(([key, json]) => [key, JSON.parse(json)]));
    } catch {
      this.areKept = false;
    }
    for (const draft of this.all.values()) {
      if (this.isInPlace(draft)) this.drop(draft);
    }
  }

  /**
   * @param {string} student
   * @param {string} criterion
   * @returns {Draft | undefined}
   */
  of(student, criterion) {
    return this.all.get(this.keyOf({ student, criterion }));
  }

  /**
   * @param {string} student
   * @param {string} criterion
   * @returns {Entry} The draft, or else the ruling that is saved.
   */
  entry(student, criterion) {
    return this.of(student, criterion)?.entry ?? entryOf(this.course.saved(student, criterion));
  }

  /**
   * @param {string} student
   * @param {string} criterion
   * @returns {Ruling | null | undefined} What that entry rules.
   */
  ruling(student, criterion) {
    return rulingOf(this.entry(student, criterion), this.course.most(criterion));
  }

  /** @param {(Pick<Draft, 'student' | 'criterion' | 'entry'> & Partial<Draft>)[]} typed */
  put(typed) {
    for (const { student, criterion, entry, shared = false, before } of typed) {
      const saved = this.course.saved(student, criterion);
      const seen = this.of(student, criterion)?.seen ?? [saved];
      const draft = { student, criterion, entry, shared, seen, before: before === undefined ? saved : before };
      // An earlier draft may be on its way to the server, so there even this one must follow it.
      if (this.course.source instanceof ReportFile && this.isInPlace(draft)) this.drop(draft);
      else this.keep(draft);
    }
    this.onChange();
  }

  /**
   * Lets a draft replace what was ruled elsewhere.
   * @param {Draft} draft
   */
  insist(draft) {
    this.keep({ ...draft, seen: [this.course.saved(draft.student, draft.criterion)], refusal: undefined });
    this.onChange();
  }

  /** @param {Draft} draft */
  discard(draft) {
    this.drop(draft);
    this.onChange();
  }

  /**
   * @param {Draft} draft
   * @returns {Ruling | null | undefined}
   */
  meaning({ entry, criterion }) {
    return rulingOf(entry, this.course.most(criterion));
  }

  /**
   * @param {Draft} draft
   * @returns {boolean}
   */
  isInPlace(draft) {
    return isSameRuling(this.meaning(draft), this.course.saved(draft.student, draft.criterion));
  }

  /**
   * @param {Draft} draft
   * @returns {boolean} Whether another tab or an editor has ruled there since it was begun.
   */
  isOvertaken(draft) {
    const saved = this.course.saved(draft.student, draft.criterion);
    return !this.isInPlace(draft) && !draft.seen.some((seen) => isSameRuling(seen, saved));
  }

  /**
   * @param {Draft} draft
   * @returns {string | undefined} Why it cannot be saved as it is.
   */
  trouble(draft) {
    const { student, criterion } = draft;
    if (!this.course.rows.has(student)) return 'This student is no longer in the class.';
    if (criterion !== TOTAL && !this.course.criterion(criterion)) return 'The rubric no longer has this criterion.';
    if (this.isOvertaken(draft)) return `Changed elsewhere, to ${describeEntry(entryOf(this.course.saved(student, criterion)))}.`;
    if (this.meaning(draft) === undefined) return `Give a score from 0 to ${this.course.most(criterion)}.`;
    return draft.refusal;
  }

  /** @returns {Draft[]} Those that need only be saved. */
  ready() {
    return Array.from(this.all.values()).filter((draft) => !this.trouble(draft));
  }

  /**
   * @param {Pick<Draft, 'student' | 'criterion'>} draft
   * @returns {string}
   */
  keyOf({ student, criterion }) {
    return this.prefix + JSON.stringify([criterion, student]);
  }

  /** @param {Draft} draft */
  keep(draft) {
    this.all.set(this.keyOf(draft), draft);
    this.store(() => localStorage.setItem(this.keyOf(draft), JSON.stringify(draft)));
  }

  /** @param {Draft} draft */
  drop(draft) {
    this.all.delete(this.keyOf(draft));
    this.store(() => localStorage.removeItem(this.keyOf(draft)));
  }

  /** @param {() => void} change */
  store(change) {
    try {
      change();
    } catch {
      this.areKept = false;
    }
  }
}

/**
 * @param {Entry} entry
 * @returns {string}
 */
function describeEntry({ score, comment }) {
  return [score, comment && `“${comment}”`].filter(Boolean).join(' ') || 'no ruling';
}
