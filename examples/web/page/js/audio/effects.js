// Sound effects.

import { noise, note } from "./synth.js";

/** @type {(pitches: number[], gap: number, shape: import("./synth.js").Note) => void} */
function run(pitches, gap, shape) {
  pitches.forEach((pitch, index) => note(pitch, { delay: index * gap, ...shape }));
}

const EFFECTS = {
  draw: () => noise(3200, { length: 0.18, attack: 0.05, volume: 0.25 }),
  select: () => note(79, { length: 0.08, volume: 0.12 }),
  place() {
    noise(900, { length: 0.1, volume: 0.4 });
    note(48, { wave: "sine", slide: -10, volume: 0.4 });
  },
  dice() {
    for (const delay of [0, 0.07, 0.16, 0.27, 0.4]) noise(1800 + delay * 2000, { delay, length: 0.05, volume: 0.5 });
  },
  gain: () => run([83, 88], 0.08, { wave: "square", length: 0.3, volume: 0.07 }),
  loss: () => run([55, 51], 0.13, { wave: "sawtooth", length: 0.32, volume: 0.1 }),
  whoosh: () => note(55, { wave: "sawtooth", slide: 24, length: 0.45, attack: 0.15, volume: 0.08 }),
  hit() {
    noise(600, { length: 0.22, volume: 0.7 });
    note(43, { wave: "square", slide: -14, volume: 0.2 });
  },
  death: () => note(57, { wave: "sawtooth", slide: -26, length: 0.6, volume: 0.14 }),
  chime: () => run([76, 81], 0.1, { wave: "sine", length: 0.6, volume: 0.14 }),
  refuse: () => run([45, 45], 0.1, { wave: "square", length: 0.09, volume: 0.09 }),
  victory: () => run([60, 64, 67, 72, 67, 72, 76], 0.13, { length: 0.8 }),
  defeat: () => run([64, 62, 60, 59, 57], 0.26, { length: 0.9 }),
};

/** @param {keyof typeof EFFECTS} name */
export const sound = (name) => EFFECTS[name]();
