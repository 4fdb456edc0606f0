// Building elements. Strings always become text nodes, never markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | false | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * The first match, which the caller knows to be there.
 * @param {string} selector
 * @param {ParentNode} root
 */
export const $ = (selector, root = document) => /** @type {HTMLElement} */ (root.querySelector(selector));

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
export const $$ = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * `el("button.card.gold", {onclick, "aria-label": ...}, ...children)`; false and null are left out.
 * @param {string} selector
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (!isPresent(value)) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  return fill(element, ...children);
}

/**
 * @param {HTMLElement} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter(isPresent);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * Like `fill`, but whatever already looks right stays, with its old listeners. That is far less
 * work for the browser, and suits a moment in which nothing can be pressed.
 * @param {HTMLElement} element
 * @param {(Child | Child[])[]} children
 */
export function patch(element, ...children) {
  /** @type {(old: Node, fresh: Node) => boolean} */
  const patchChildren = (old, fresh) => {
    if (old.childNodes.length !== fresh.childNodes.length) return false;
    [...fresh.childNodes].forEach((child, index) => {
      const former = old.childNodes[index];
      if (former.isEqualNode(child)) return;
      if (!former.cloneNode().isEqualNode(child.cloneNode()) || !patchChildren(former, child)) former.replaceWith(child);
    });
    return true;
  };
  const fresh = el("div", {}, ...children);
  return patchChildren(element, fresh) ? element : fill(element, [...fresh.childNodes]);
}

/**
 * Redraw, and leave the rows that scroll sideways where they were.
 * @type {(root: HTMLElement, redraw: () => unknown) => void}
 */
export function keepingScroll(root, redraw) {
  const before = $$("[data-many]", root).map((row) => row.scrollLeft);
  redraw();
  $$("[data-many]", root).forEach((row, index) => (row.scrollLeft = before[index] ?? 0));
}

/**
 * Copy a sheet of pictures into the page, with its name before each id. WebKit loads a picture
 * from another file anew for each use, so that every redraw would flicker.
 * @param {string} sheet
 */
async function loadSheet(sheet) {
  const text = await (await fetch(new URL(`../art/${sheet}.svg`, import.meta.url))).text();
  const pictures = new DOMParser().parseFromString(text.replace(/ id="| href="#/g, `$&${sheet}-`), "image/svg+xml");
  document.body.append(el(".unseen", { "aria-hidden": "true" }, pictures.documentElement));
}

["icons", "debt", "duel", "parts"].forEach(loadSheet);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Node[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** A picture from one of the sheets in art/. @type {(sheet: string, name: string) => SVGElement} */
export const art = (sheet, name) => svg("svg", { "aria-hidden": "true" }, svg("use", { href: `#${sheet}-${name}` }));

/**
 * The value of an attribute that is either there or not.
 * @param {unknown} condition
 */
export const flag = (condition) => (condition ? "" : null);

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {unknown} value */
function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
