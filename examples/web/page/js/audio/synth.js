// The two sounds that everything else is made of: a note, and a burst of noise.

/** @typedef {{delay?: number, length?: number, volume?: number, attack?: number}} Shape */
/** @typedef {Shape & {wave?: OscillatorType, slide?: number}} Note */

/** These three are made at the first click or key. @type {AudioContext} */
let context;
/** @type {AudioNode} */
let output;
/** @type {AudioBuffer} */
let hiss;
let muted = false;

// Browsers allow sound only after a click or a key.
function wake() {
  if (muted || document.hidden) return void context?.suspend();
  if (!context && globalThis.AudioContext && (navigator.userActivation?.hasBeenActive ?? true)) {
    context = new AudioContext();
    output = new DynamicsCompressorNode(context);
    output.connect(context.destination);
    hiss = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
    hiss.copyToChannel(Float32Array.from({ length: hiss.length }, () => Math.random() * 2 - 1), 0);
  }
  context?.resume();
}

for (const type of ["click", "keydown", "visibilitychange"]) addEventListener(type, wake);

/** @param {boolean} value */
export function setMuted(value) {
  muted = value;
  if (context) wake();
}

/** The audio clock in seconds, or null while nothing can be heard. */
export const clock = () => (!muted && context?.state === "running" ? context.currentTime : null);

/** @type {(source: AudioScheduledSourceNode, filter: BiquadFilterOptions, shape: Shape) => void} */
function play(source, filter, { delay = 0, length = 0.2, volume = 0.2, attack = 0.005 }) {
  const start = context.currentTime + delay;
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(volume, start + attack);
  envelope.gain.exponentialRampToValueAtTime(0.0005, start + length);
  source.connect(new BiquadFilterNode(context, filter)).connect(envelope).connect(output);
  source.start(start);
  source.stop(start + length);
}

/** @param {number} pitch */
const hertz = (pitch) => 440 * 2 ** ((pitch - 69) / 12);

/**
 * @param {number} pitch A MIDI number.
 * @param {Note} note Its `slide` is in semitones.
 */
export function note(pitch, { wave = "triangle", slide = 0, ...shape } = {}) {
  if (clock() === null) return;
  const source = new OscillatorNode(context, { type: wave, frequency: hertz(pitch) });
  if (slide) {
    const start = context.currentTime + (shape.delay ?? 0);
    source.detune.setValueAtTime(0, start);
    source.detune.linearRampToValueAtTime(slide * 100, start + (shape.length ?? 0.2));
  }
  play(source, { type: "lowpass", frequency: 2400 }, shape);
}

/**
 * @param {number} frequency
 * @param {Shape} shape
 */
export function noise(frequency, shape = {}) {
  if (clock() === null) return;
  play(new AudioBufferSourceNode(context, { buffer: hiss }), { type: "bandpass", frequency }, shape);
}
