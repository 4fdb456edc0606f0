// The page's line to the worker.

const worker = new Worker(new URL("../worker.js", import.meta.url), { type: "module" });

/** @type {{resolve: (reply: any) => void, reject: (error: Error) => void}[]} */
const waiting = [];
/** @type {Error | null} */
let failure = null;

/** @param {{kind: string, message: string}} error */
const asError = ({ kind, message }) => Object.assign(new Error(message), { kind });

worker.onmessage = ({ data: { reply, error } }) => {
  const request = waiting.shift();
  if (error) request?.reject(asError(error));
  else request?.resolve(reply);
};

worker.onerror = (event) => {
  failure = asError({ kind: "broken", message: event.message ?? "the worker did not load" });
  for (const { reject } of waiting.splice(0)) reject(failure);
};

/**
 * Send a request to the bridge. A rejection's `kind` says what went wrong.
 * @param {object | null} request
 * @returns {Promise<any>}
 */
export function ask(request) {
  if (failure) return Promise.reject(failure);
  return new Promise((resolve, reject) => {
    waiting.push({ resolve, reject });
    worker.postMessage(request);
  });
}

export const started = ask(null);
