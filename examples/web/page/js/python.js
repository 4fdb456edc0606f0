// The page's line to the worker.

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const waiting = [];
let failure = null;

const asError = ({ kind, message }) => Object.assign(new Error(message), { kind });

worker.onmessage = ({ data: { reply, error } }) => {
  const { resolve, reject } = waiting.shift();
  if (error) reject(asError(error));
  else resolve(reply);
};

worker.onerror = (event) => {
  failure = asError({ kind: "broken", message: event.message ?? "the worker did not load" });
  for (const { reject } of waiting.splice(0)) reject(failure);
};

/** Send a request to the bridge. A rejection's `kind` says what went wrong. */
export function ask(request) {
  if (failure) return Promise.reject(failure);
  return new Promise((resolve, reject) => {
    waiting.push({ resolve, reject });
    worker.postMessage(request);
  });
}

export const started = ask(null);
