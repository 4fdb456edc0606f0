// Saves and settings in localStorage, which may be full, forbidden or hold anything.

const PREFIX = "cardrules:";
const UNREADABLE = "unreadable:";

// What the browser would not store still lasts as long as the tab.
const unstored = new Map();

function attempt(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

export const read = (key) => unstored.get(key) ?? attempt((store) => store.getItem(PREFIX + key), null);

/** Returns whether the text will survive a reload. */
export function write(key, text) {
  const stored = attempt((store) => (store.setItem(PREFIX + key, text), true), false);
  if (stored) unstored.delete(key);
  else unstored.set(key, text);
  return stored;
}

export function remove(key) {
  unstored.delete(key);
  attempt((store) => store.removeItem(PREFIX + key));
}

export const saveKey = (game) => `save:${game}`;

/** Move a save that cannot be read to where no new game overwrites it. */
export function setAside(game, cause) {
  const kept = JSON.stringify({ game, cause, text: read(saveKey(game)) });
  if (write(`${UNREADABLE}${Date.now()}`, kept)) remove(saveKey(game));
}

export function savesSetAside() {
  const stored = attempt(Object.keys, []).filter((key) => key.startsWith(PREFIX));
  return [...stored.map((key) => key.slice(PREFIX.length)), ...unstored.keys()]
    .filter((key) => key.startsWith(UNREADABLE))
    .flatMap((key) => attempt(() => [{ ...JSON.parse(read(key)), key }], []));
}

export function onChangeInAnotherTab(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}
