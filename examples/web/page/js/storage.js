// localStorage, which may be full, forbidden or hold anything.

const PREFIX = "cardrules:";

/**
 * What the browser would not store still lasts as long as the tab.
 * @type {Map<string, string>}
 */
const unstored = new Map();

/** @type {<T>(use: (store: Storage) => T, otherwise: T) => T} */
function attempt(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

/** @param {string} key */
export const read = (key) => unstored.get(key) ?? attempt((store) => store.getItem(PREFIX + key), null);

/**
 * An object that was written as JSON. It is empty if the key holds anything else.
 * @param {string} key
 * @returns {Record<string, any>}
 */
export function readObject(key) {
  try {
    return { ...JSON.parse(read(key) ?? "{}") };
  } catch {
    return {};
  }
}

/**
 * Returns whether the text will survive a reload.
 * @param {string} key
 * @param {string} text
 */
export function write(key, text) {
  const stored = attempt((store) => (store.setItem(PREFIX + key, text), true), false);
  if (stored) unstored.delete(key);
  else unstored.set(key, text);
  return stored;
}

/** @param {string} key */
export function remove(key) {
  unstored.delete(key);
  attempt((store) => store.removeItem(PREFIX + key), undefined);
}

export function keys() {
  const stored = attempt((store) => Object.keys(store), []).filter((key) => key.startsWith(PREFIX));
  return [...stored.map((key) => key.slice(PREFIX.length)), ...unstored.keys()];
}

/** @param {(key: string) => void} listener */
export function onChangeInAnotherTab(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}
