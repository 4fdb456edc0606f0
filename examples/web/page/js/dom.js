// Building elements. Strings always become text nodes, never markup.

export const $ = (selector, root = document) => root.querySelector(selector);

/** `el("button.card.gold", {onclick, "aria-label": ...}, ...children)`; false and null are left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(isPresent));
  return element;
}

/** A picture from one of the sheets in art/. */
export function art(sheet, name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `art/${sheet}.svg#${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
