// @ts-check
// Says whether the rulings are saved, and holds those that are not.

const MOST_IN_TRAY = 20;

class Tray {
  /** @param {Drafts} drafts */
  constructor(drafts) {
    this.drafts = drafts;
    this.fault = element('div', { class: 'fault', role: 'alert' });
    this.troubled = element('ul', { class: 'list' });
    this.count = element('summary');
    this.lines = element('pre', { tabindex: 0 });
    this.copy = button('Copy all', () => this.copyAll());
    const steps = prose('Paste these at the end of `overrides.toml` and grade again. `mazegrade review` saves as you type.');
    this.details = element('details', {}, this.count, element('p', { class: 'quiet about' }, steps), this.lines);
    this.waiting = element('div', { class: 'waiting' }, this.details, this.copy);
    /** What the list of troubles shows, so that it is not made anew under the reader's focus. */
    this.listed = '';
    byId('tray').append(this.fault, this.troubled, this.waiting);
  }

  /** @param {string | undefined} fault Why the server saves nothing. Undefined where there is no server. */
  update(fault) {
    const { drafts } = this;
    const ready = drafts.ready();
    const troubled = Array.from(drafts.all.values()).filter((draft) => drafts.trouble(draft));
    const isWaiting = ready.length > 0 && fault !== '';
    const kept = drafts.areKept ? 'kept in this browser' : 'lost if you leave this page';
    const [sentence, ...excerpt] = (fault ?? '').split('\n');
    const quoted = excerpt.length > 0 ? element('pre', {}, excerpt.join('\n')) : '';
    this.fault.replaceChildren(element('p', { class: 'about' }, prose(`Nothing can be saved: ${sentence}`)), quoted);
    this.fault.hidden = !fault;
    this.list(troubled);
    this.waiting.hidden = !isWaiting;
    this.count.textContent = `${counted(ready.length, 'ruling')} not saved yet, ${kept}`;
    const lines = isWaiting ? overrideLines(ready, drafts) : '';
    if (lines !== this.lines.textContent) [this.lines.textContent, this.copy.textContent] = [lines, 'Copy all'];
    byId('tray').hidden = !fault && !isWaiting && troubled.length === 0;
    const hasFailed = Boolean(fault) || troubled.length > 0;
    byId('saving').classList.toggle('fail', hasFailed);
    if (fault !== undefined) byId('saving').textContent = hasFailed ? 'Not saved' : ready.length > 0 ? 'Saving…' : 'Saved';
  }

  /** @param {Draft[]} troubled */
  list(troubled) {
    const listed = JSON.stringify(troubled.map((draft) => [draft, this.drafts.trouble(draft)]));
    if (listed === this.listed) return;
    this.listed = listed;
    const more = troubled.length > MOST_IN_TRAY ? element('li', {}, `and ${troubled.length - MOST_IN_TRAY} more`) : '';
    this.troubled.replaceChildren(...troubled.slice(0, MOST_IN_TRAY).map((draft) => this.item(draft)), more);
  }

  /**
   * @param {Draft} draft
   * @returns {HTMLElement}
   */
  item(draft) {
    const { drafts } = this;
    const { student, criterion, entry } = draft;
    const who = element('a', { href: addressOf('student', student, criterion) }, drafts.course.nameOf(student));
    return element(
      'li',
      {},
      element('span', {}, who, `, ${criterion || 'the total'}: ${describeEntry(entry)}. `, drafts.trouble(draft)),
      (drafts.isOvertaken(draft) || draft.refusal) && button('Use mine', () => drafts.insist(draft)),
      button('Discard mine', () => drafts.discard(draft)),
    );
  }

  async copyAll() {
    try {
      await navigator.clipboard.writeText(this.lines.textContent);
      this.copy.textContent = 'Copied';
    } catch {
      this.details.open = true;
      getSelection()?.selectAllChildren(this.lines);
      this.copy.textContent = 'Selected: now copy';
    }
  }
}

/**
 * @param {Draft[]} ready
 * @param {Drafts} drafts
 * @returns {string} As `overrides.toml` takes them, with a group's in one entry.
 */
function overrideLines(ready, drafts) {
  /** @type {Map<string, Draft[]>} */
  const entries = new Map();
  for (const draft of ready) {
    const key = JSON.stringify([draft.criterion, drafts.meaning(draft), draft.shared || draft.student]);
    if (!entries.get(key)?.push(draft)) entries.set(key, [draft]);
  }
  const written = Array.from(entries.values(), (alike) => {
    const [{ criterion }, ruling] = [alike[0], drafts.meaning(alike[0])];
    // JSON quotes a string as TOML does.
    const students = alike.map(({ student }) => JSON.stringify(student)).join(', ');
    if (!ruling) return `\n# Delete the ruling on ${criterion || 'the total'} for ${students} by hand.\n`;
    const lines = [
      '[[override]]',
      `students = [${students}]`,
      criterion && `criterion = ${JSON.stringify(criterion)}`,
      `score = ${ruling.score}`,
      ruling.comment && `comment = ${JSON.stringify(ruling.comment)}`,
    ];
    return `\n${lines.filter(Boolean).join('\n')}\n`;
  });
  return written.join('');
}

/**
 * @param {number} number
 * @param {string} noun
 * @returns {string}
 */
function counted(number, noun) {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
