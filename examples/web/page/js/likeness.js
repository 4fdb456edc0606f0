// A picture for any name, put together from art/parts.svg. The same name always gives the same one.

import { el, svg } from "./dom.js";

/** The layers of each kind of picture, from the back, with the number of parts to choose from. */
const CREATURE = { back: 6, body: 3, crest: 6, head: 6, eyes: 6, mouth: 6 };
const SEAL = { wreath: 5, field: 6 };

/** A number below `limit`, by the hash FNV-1a. @type {(name: string, purpose: string, limit: number) => number} */
function pick(name, purpose, limit) {
  let hash = 0x811c9dc5;
  for (const letter of `${name}/${purpose}`) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  return (hash >>> 8) % limit;
}

/** Attributes that colour an element after a name. @param {string} name */
export const coloursOf = (name) => ({ "data-own-art": "", "--hue": pick(name, "hue", 360), "--turn": 90 + pick(name, "turn", 180) });

/** @type {(name: string, layers: Record<string, number>) => SVGElement} */
function mirrored(name, layers) {
  const half = () => Object.entries(layers).map(([layer, parts]) => svg("use", { href: `#parts-${layer}-${pick(name, layer, parts)}` }));
  const right = svg("g", { transform: "matrix(-1 0 0 1 99.6 0)", filter: "brightness(0.86)" }, ...half());
  return svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, ...half(), right);
}

/** A creature or a hero. @type {(selector: string, name: string) => HTMLElement} */
export function likeness(selector, name) {
  const picture = mirrored(name, CREATURE);
  picture.setAttribute("preserveAspectRatio", "xMidYMax meet");
  return el(selector, coloursOf(name), picture);
}

/** A seal, around a picture from one of the sheets. @type {(name: string, sheet: string, emblem: string) => SVGElement} */
export function seal(name, sheet, emblem) {
  const picture = mirrored(name, SEAL);
  picture.append(svg("use", { href: `#${sheet}-${emblem}`, x: 22, y: 21, width: 56, height: 56 }));
  return picture;
}
