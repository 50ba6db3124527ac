// Builds the page from nodes. A string is only ever a text node, never markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 * @returns {Made}
 */
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) made.setAttribute(name, value === true ? '' : String(value));
  }
  for (const child of children.flat()) {
    if (child instanceof Node) made.append(child);
    else if (child || child === 0) made.append(String(child));
  }
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
function element(name, attributes = {}, ...children) {
  return filled(document.createElement(name), attributes, children);
}

/**
 * @param {string} name
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {SVGElement}
 */
function shape(name, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', name), attributes, children);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 * @returns {HTMLButtonElement}
 */
function button(label, action, attributes = {}) {
  const made = element('button', { type: 'button', ...attributes }, label);
  made.addEventListener('click', action);
  return made;
}

/**
 * @param {string} text
 * @param {string} tone
 * @returns {HTMLElement}
 */
function tag(text, tone) {
  return element('span', { class: `tag ${tone}` }, text);
}

/**
 * @param {string} sentence
 * @returns {Child[]} With what stands between backticks as code.
 */
function prose(sentence) {
  const parts = sentence.split('`');
  if (parts.length % 2 === 0) return [sentence];
  return parts.map((part, index) => (index % 2 === 1 ? element('code', {}, part) : part));
}

/**
 * An element that the page is known to have.
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key is the browser's or a form field's, and so no shortcut.
 */
function isSpokenFor(event) {
  const isTyping = event.target instanceof Element && event.target.matches('select, input:not([type=checkbox])');
  return isTyping || event.ctrlKey || event.metaKey || event.altKey;
}
