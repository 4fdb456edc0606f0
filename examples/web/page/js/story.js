// What has happened so far: a seat's feed, with whatever an undo took back left out.

/** @import { FeedEntry, Kit, Update } from "./types.js" */

export class Story {
  /** How many entries of the feed have been read. */
  cursor = 0;
  /** @type {{at: number, event: Kit["Event"] | null, line: string | null}[]} */
  #entries = [];
  /** @type {Update["remarks"]} */
  #remarks = [];
  #opening;

  /** @param {string} [opening] The log's first heading, in a game whose first round has no event. */
  constructor(opening) {
    this.#opening = opening ? [{ text: opening, heading: true }] : [];
  }

  /**
   * @param {FeedEntry} event
   * @param {string | null} line
   */
  add(event, line) {
    if (event.type === "Rewind") this.#entries = this.#entries.filter(({ at }) => at < event.to);
    else this.#entries.push({ at: this.cursor, event, line });
    this.cursor++;
  }

  /** @param {string} line Something that the page has to say, at this point of the game. */
  note(line) {
    this.#entries.push({ at: this.cursor, event: null, line });
  }

  /** @param {Update["remarks"]} remarks Every update lists them all. */
  addRemarks(remarks) {
    this.#remarks.push(...remarks.slice(this.#remarks.length));
  }

  get events() {
    return this.#entries.flatMap(({ event }) => event ?? []);
  }

  get lines() {
    const remarks = this.#remarks.filter(({ at }) => at <= this.cursor).map(({ at, text }) => ({ at, event: null, line: text }));
    const entries = [...remarks, ...this.#entries].sort((one, other) => one.at - other.at);
    const told = entries.flatMap(({ event, line }) => (line ? { text: line, heading: event?.type === "PhaseStarted" } : []));
    return [...this.#opening, ...told];
  }
}
