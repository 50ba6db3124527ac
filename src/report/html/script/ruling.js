// The lines to paste into the overrides file, with fields for their score and comment.

/** @typedef {{ criterion?: string | null, score: number, max: number, lines: string }} Ruling */

/**
 * @param {Ruling} ruling
 * @returns {HTMLElement}
 */
function rulingForm({ score, max, lines }) {
  const points = element('input', { type: 'number', min: 0, max, step: 'any', value: score, required: true });
  const comment = element('input', { type: 'text', placeholder: 'Students see this' });
  const shown = element('pre', { tabindex: 0 }, lines);
  const copy = button('Copy', async () => {
    getSelection()?.selectAllChildren(shown);
    try {
      await navigator.clipboard.writeText(shown.textContent ?? '');
      copy.textContent = 'Copied';
    } catch {
      copy.textContent = 'Selected: now copy';
    }
  });
  const form = element(
    'div',
    { class: 'override' },
    element(
      'div',
      { class: 'fields' },
      element('label', {}, 'Score', points, `of ${max}`),
      element('label', { class: 'wide' }, 'Comment', comment),
      copy,
    ),
    shown,
    element('p', { class: 'quiet' }, 'Paste this into ', element('code', {}, 'overrides.toml'), ' and grade again.'),
  );
  form.addEventListener('input', () => {
    const whom = lines.slice(0, lines.lastIndexOf('\nscore = '));
    const chosen = points.validity.valid ? points.valueAsNumber : score;
    // JSON quotes a string as TOML does.
    shown.textContent = `${whom}\nscore = ${chosen}\ncomment = ${JSON.stringify(comment.value)}\n`;
    copy.textContent = 'Copy';
    copy.disabled = !points.validity.valid;
  });
  return form;
}

/**
 * Gives a group's lines their fields when the group is first opened.
 * @param {Event} event
 */
function equipGroup({ target }) {
  const lines = target instanceof Element && target.matches('.group') && target.querySelector('pre.ruling');
  if (!(lines instanceof HTMLElement)) return;
  const { score, max } = lines.dataset;
  lines.replaceWith(rulingForm({ score: Number(score), max: Number(max), lines: lines.textContent ?? '' }));
}

/**
 * @param {Ruling[]} rulings
 * @param {string | undefined} first The criterion to offer, or else the total.
 * @returns {HTMLElement}
 */
function rulingChooser(rulings, first) {
  const options = rulings.map(({ criterion }) =>
    element('option', { selected: (criterion ?? undefined) === first }, criterion ?? 'the total'),
  );
  const choice = element('select', {}, options);
  const form = element('div', {}, rulingForm(rulings[choice.selectedIndex]));
  choice.addEventListener('change', () => form.replaceChildren(rulingForm(rulings[choice.selectedIndex])));
  return element('div', { class: 'card padded' }, element('div', { class: 'fields' }, element('label', {}, 'Set', choice)), form);
}
