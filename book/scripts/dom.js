/** @typedef {Record<string, string>} Words The rows of interface.toml, in the page's language. */

/**
 * Append a new element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function add(parent, tag, properties = {}) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  return parent.appendChild(element);
}

/**
 * Append a button.
 * @param {Element} parent
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function addButton(parent, label, onclick) {
  return add(parent, "button", { type: "button", textContent: label, onclick });
}

/**
 * Append a button that asks for a file.
 * @param {Element} parent
 * @param {string} label
 * @param {(file: File) => Promise<unknown>} take
 */
export function addFileButton(parent, label, take) {
  const input = add(parent, "input", { type: "file", hidden: true });
  input.onchange = async () => {
    const [file] = input.files ?? [];
    if (file) await take(file);
    input.value = ""; // or the same file could not be chosen again
  };
  return addButton(parent, label, () => input.click());
}

/** Mark a script's address with this edition, so that no cached one answers. @param {string} path */
export function ofThisEdition(path) {
  return `${path}?v=${document.querySelector("meta[name=edition]")?.getAttribute("content")}`;
}

/** Have the browser save some text. @param {string} download @param {string} text @param {string} type */
export function saveFile(download, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download }).click();
}

/** Keep a box's keys from the theme, which would turn the page on an arrow. @param {HTMLElement} box */
export function keepKeys(box) {
  box.addEventListener("keydown", (event) => event.stopPropagation());
}

/**
 * Return the data that the build left in a box, and keep its keys.
 * @param {HTMLElement} box
 */
export function takeOver(box) {
  keepKeys(box);
  return JSON.parse(box.querySelector("script")?.textContent ?? "");
}

/**
 * Put values in the places that a sentence marks with {braces}.
 * @param {string} sentence
 * @param {Record<string, string | number>} values
 */
export function fill(sentence, values) {
  return sentence.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
