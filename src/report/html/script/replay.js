// Steps through a witness, expected beside actual.

/** @typedef {'expected' | 'actual'} Side */
/** @typedef {Record<Side, string>} Step */

/**
 * @typedef {object} Witness
 * @property {number} seed
 * @property {number} [other_seed] The expected side is then the same program under this seed.
 * @property {string[]} keys
 * @property {Step[]} steps
 * @property {string[]} [arguments]
 * @property {Record<string, string | number[]>} [files] A file that is not UTF-8 is a list of bytes.
 * @property {boolean} [without_own_files]
 * @property {Rooms} [rooms]
 * @property {boolean} [ends_input]
 * @property {string} [input] The whole of the input, where it was given at once.
 * @property {string} [code] What ran in place of `main`.
 * @property {Record<Side, number[]>} [marks] The lines of the last step that show the fault.
 * @property {(Grid | null)[][]} [boards] By step and side, as the judge read them.
 */

/** @type {Side[]} */
const SIDES = ['expected', 'actual'];
const PLAY_MILLISECONDS = 450;

/**
 * @param {string} text
 * @returns {string[]}
 */
function linesOf(text) {
  return text === '' ? [] : text.split('\n');
}

class Replay {
  /**
   * It opens on the last step, which shows the loss.
   * @param {Witness} witness
   * @param {Turn[]} turns
   * @param {Legend} legend
   */
  constructor(witness, turns, legend) {
    this.witness = witness;
    this.turns = turns;
    this.picture = witness.rooms ? roomPicture(witness.steps, witness.rooms) : tilePicture(witness, legend);
    this.last = witness.steps.length - 1;
    this.step = this.last;
    this.timer = 0;
    this.caption = element('span', { class: 'caption', role: 'status' });
    this.turn = element('div');
    this.playButton = button('Play', () => (this.timer ? this.go(this.step) : this.play()));
    this.asPrinted = element('input', { type: 'checkbox' });
    this.asPrinted.addEventListener('change', () => this.show());
    this.chips = witness.steps.map((_, step) => button(this.typed(step), () => this.go(step), { tabindex: -1 }));
    this.strip = element('div', { class: 'keys', tabindex: -1 }, this.chips);
    const titles = witness.other_seed === undefined ? ['Expected', 'This program'] : [`Another run (seed ${witness.other_seed})`, 'This run'];
    const about = 'Replay. The left and right arrows, Home and End step through it';
    this.root = element(
      'div',
      { class: 'replay', tabindex: 0, role: 'group', 'aria-label': about },
      this.controls(),
      this.last > 0 && this.strip,
      element('div', { class: 'sides titles' }, titles.map((title) => element('span', {}, title))),
      this.turn,
      recipe(witness),
    );
    this.root.addEventListener('keydown', (event) => this.press(event));
    // The strip has no width until it is in the page and unfolded.
    new ResizeObserver(() => this.centreKey()).observe(this.strip);
    this.show();
  }

  /** @returns {HTMLElement} */
  controls() {
    const buttons = [
      button('←', () => this.go(this.step - 1), { 'aria-label': 'Previous move' }),
      button('→', () => this.go(this.step + 1), { 'aria-label': 'Next move' }),
      this.playButton,
    ];
    const hidesText = this.picture && !this.witness.rooms;
    const choice = hidesText && element('label', {}, this.asPrinted, ' As printed');
    return element('div', { class: 'controls' }, this.last > 0 && buttons, this.caption, choice);
  }

  /**
   * @param {number} step
   * @returns {string}
   */
  typed(step) {
    if (step > this.witness.keys.length) return '(end of input)';
    return step === 0 ? 'start' : this.witness.keys[step - 1] || '(Enter)';
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const step = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: this.last }[event.key];
    if (step === undefined || isSpokenFor(event)) return;
    event.preventDefault();
    this.go(step);
  }

  /** @param {number} step */
  go(step) {
    clearInterval(this.timer);
    this.timer = 0;
    this.step = Math.max(0, Math.min(step, this.last));
    this.show();
  }

  play() {
    if (this.step === this.last) this.step = 0;
    this.timer = window.setInterval(() => {
      this.step++;
      if (this.step === this.last || !this.root.isConnected) this.go(this.step);
      else this.show();
    }, PLAY_MILLISECONDS);
    this.show();
  }

  centreKey() {
    this.strip.scrollLeft = this.chips[this.step].offsetLeft - this.strip.clientWidth / 2;
  }

  show() {
    const { step, last } = this;
    const when = step === 0 ? 'At the start' : `Move ${step} of ${last}, ${this.turns[step].cause}`;
    this.caption.replaceChildren(when, ' ', step === last ? tag('the loss', 'plain') : '');
    this.playButton.textContent = this.timer ? 'Pause' : 'Play';
    this.chips.forEach((chip, index) => chip.setAttribute('aria-current', String(index === step)));
    this.centreKey();

    const printed = this.witness.steps[step];
    const picture = this.asPrinted.checked ? null : this.picture;
    const sides = SIDES.map((side) => picture?.undrawn(side, step) ?? linesOf(printed[side]));
    const lines = turnTable(this.turns[step], sides, this.witness.other_seed === undefined ? '≠' : '=');
    this.turn.replaceChildren(picture ? mazes(picture, step) : '', lines);
  }
}

/**
 * @param {Picture} picture
 * @param {number} step
 * @returns {HTMLElement}
 */
function mazes(picture, step) {
  const sides = SIDES.map((side) => {
    const maze = picture.draw(side, step) ?? element('p', { class: 'quiet' }, 'Nothing is drawn on this turn.');
    return element('div', { class: side }, maze);
  });
  return element('div', { class: 'sides mazes' }, sides);
}

/**
 * What it takes to make the run by hand, besides the keys.
 * @param {Witness} witness
 * @returns {HTMLElement}
 */
function recipe({ seed, arguments: words, files = {}, without_own_files, ends_input, input, code }) {
  const given = Object.entries(files).map(([name, content]) => {
    const shown = typeof content === 'string' ? content : `(${content.length} bytes that are not UTF-8 text)`;
    return element('details', {}, element('summary', {}, 'The grader wrote the file ', element('code', {}, name)), element('pre', {}, shown));
  });
  const bare = without_own_files && ' · without the data files that were handed in';
  const started = words && [' · arguments ', element('code', {}, words.join(' '))];
  const ended = (ends_input || input !== undefined) && ' · the input then ends (Ctrl-D)';
  /** @type {(title: string, text: string | undefined) => Child} */
  const quoted = (title, text) => text && element('details', { open: true }, element('summary', {}, title), element('pre', {}, text));
  const how = element('span', {}, `Seed ${seed}`, started, bare, ended);
  return element('div', { class: 'recipe quiet' }, how, quoted('The code', code), quoted('The whole input', input), given);
}
