// @ts-check
// Sends drafts to `mazegrade review` as they are typed, and follows what others change.

const POLL_MILLISECONDS = 1000;

/** It makes one request at a time, so that no answer can overtake a later one. */
class Saver {
  /** Why nothing can be saved at present, if that is so. */
  fault = '';
  /** Ends the pause between two requests. */
  wake = () => {};

  /**
   * @param {Server} server
   * @param {Drafts} drafts
   * @param {() => void} onChange
   */
  constructor(server, drafts, onChange) {
    this.server = server;
    this.drafts = drafts;
    this.course = drafts.course;
    this.onChange = onChange;
  }

  async run() {
    for (;;) {
      const [due, fault] = [this.due(), this.fault];
      let isNews = due.length > 0;
      try {
        if (isNews) await this.send(due);
        else isNews = await this.follow();
        this.fault = '';
      } catch (error) {
        this.fault = /** @type {Error} */ (error).message;
      }
      if (isNews || fault !== this.fault) this.onChange();
      if (this.fault || this.due().length === 0) await this.pause();
    }
  }

  /** @returns {Promise<void>} */
  pause() {
    return new Promise((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, POLL_MILLISECONDS);
    });
  }

  /** @returns {Draft[]} */
  due() {
    const { drafts, course } = this;
    // The 4 that was saved on the way to a mistyped 45 is taken back.
    /** @type {(draft: Draft) => boolean} */
    const hasLeftTrace = (draft) =>
      drafts.meaning(draft) === undefined &&
      !(draft.refusal || drafts.isOvertaken(draft)) &&
      !isSameRuling(draft.before, course.saved(draft.student, draft.criterion));
    return Array.from(drafts.all.values()).filter((draft) => !drafts.trouble(draft) || hasLeftTrace(draft));
  }

  /** @param {Draft[]} due */
  async send(due) {
    const answer = await this.server.rule(due.map((draft) => this.changeFor(draft)));
    answer.students.forEach((row) => this.course.rows.set(row.id, row));
    const refusals = new Map(answer.refusals.map(({ place, why }) => [place, why]));
    due.forEach((sent, place) => this.settle(sent, refusals.get(place)));
  }

  /**
   * @param {Draft} draft
   * @returns {Change}
   */
  changeFor(draft) {
    const meaning = this.drafts.meaning(draft);
    const ruling = meaning === undefined ? draft.before : meaning;
    // It may be saved though the answer never comes.
    if (!draft.seen.some((seen) => isSameRuling(seen, ruling))) draft.seen.push(ruling);
    this.drafts.keep(draft);
    return { student: draft.student, criterion: draft.criterion || null, ruling, seen: draft.seen, shared: draft.shared };
  }

  /**
   * @param {Draft} sent
   * @param {string | undefined} refusal
   */
  settle(sent, refusal) {
    const { drafts, course } = this;
    const latest = drafts.of(sent.student, sent.criterion);
    if (!latest) return;
    const saved = course.saved(sent.student, sent.criterion);
    if (refusal) drafts.keep({ ...latest, refusal });
    else if (latest !== sent) drafts.keep({ ...latest, seen: [saved] });
    else if (drafts.meaning(sent) === undefined) drafts.keep({ ...sent, seen: [saved], before: saved });
    else drafts.drop(sent);
  }

  /** @returns {Promise<boolean>} Whether the class had changed. */
  async follow() {
    if (document.hidden || !(await this.server.hasChanged())) return false;
    const page = await this.server.page();
    await this.course.load();
    for (const part of page?.querySelectorAll('.live') ?? []) {
      if (!part.isEqualNode(byId(part.id))) byId(part.id).replaceWith(part);
    }
    return true;
  }
}
