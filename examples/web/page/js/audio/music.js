// Background music: a bass, a soft chord and a picked figure over each bar of a game's tune.

import { clock, noise, note } from "./synth.js";

/** @import { Tune } from "../types.js" */

const LOOKAHEAD = 0.4;
let timer = 0;

/** @type {(tune: Tune, step: number, delay: number) => void} */
function playStep({ chords, figures, seconds, wave }, step, delay) {
  const [bar, beat] = [Math.floor(step / 8), step % 8];
  const chord = chords[bar % chords.length];
  if (beat === 0) {
    for (const pitch of chord) note(pitch, { delay, wave: "sine", attack: 0.4, length: seconds * 11, volume: 0.022 });
  }
  if (beat % 4 === 0) note(chord[beat ? 2 : 0] - 12, { delay, length: seconds * 4, volume: 0.09 });
  if (beat % 4 === 2) noise(7000, { delay, length: 0.06, volume: 0.02 });
  const picked = chord[Number(figures[bar % figures.length][beat])];
  if (picked) note(picked + 12, { delay, wave, length: seconds * 3, volume: 0.04 });
}

/**
 * Loop a tune, or with none stop. It has a chord of MIDI pitches for each bar, and figures of
 * eight steps that last `seconds` each: a digit picks a note of the chord, and a dot rests.
 * @param {Tune | null} tune
 */
export function playMusic(tune) {
  clearInterval(timer);
  if (!tune) return;
  let [step, due] = [0, 0];
  timer = setInterval(() => {
    const now = clock();
    if (now === null) return;
    for (due = Math.max(due, now); due < now + LOOKAHEAD; due += tune.seconds) playStep(tune, step++, due - now);
  }, 120);
}
