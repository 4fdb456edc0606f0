// The two sounds that everything else is made of: a note, and a burst of noise.

let context = null;
let output = null;
let hiss = null;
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

export function setMuted(value) {
  muted = value;
  if (context) wake();
}

/** The audio clock in seconds, or null while nothing can be heard. */
export const clock = () => (!muted && context?.state === "running" ? context.currentTime : null);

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

const hertz = (pitch) => 440 * 2 ** ((pitch - 69) / 12);

/** `pitch` is a MIDI number, and `slide` is in semitones. */
export function note(pitch, { wave = "triangle", slide = 0, ...shape } = {}) {
  if (clock() === null) return;
  const source = new OscillatorNode(context, { type: wave, frequency: hertz(pitch) });
  if (slide) {
    const start = clock() + (shape.delay ?? 0);
    source.detune.setValueAtTime(0, start);
    source.detune.linearRampToValueAtTime(slide * 100, start + (shape.length ?? 0.2));
  }
  play(source, { type: "lowpass", frequency: 2400 }, shape);
}

export function noise(frequency, shape = {}) {
  if (clock() === null) return;
  play(new AudioBufferSourceNode(context, { buffer: hiss }), { type: "bandpass", frequency }, shape);
}
