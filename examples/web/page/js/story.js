// What has happened so far: a seat's feed, with whatever an undo took back left out.

/** @import { FeedEntry, Kit } from "./types.js" */

export class Story {
  /** How many entries of the feed have been read. */
  cursor = 0;
  /** @type {{at: number, event: Kit["Event"] | null, line: string | null}[]} */
  #entries = [];
  #resignations = 0;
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

  /**
   * Resignations are not in the feed: every update lists them all.
   * @param {string[]} lines
   */
  addResignations(lines) {
    for (const line of lines.slice(this.#resignations)) this.#entries.push({ at: -1, event: null, line });
    this.#resignations = lines.length;
  }

  get events() {
    return this.#entries.flatMap(({ event }) => event ?? []);
  }

  get lines() {
    const told = this.#entries.flatMap(({ event, line }) => (line ? { text: line, heading: event?.type === "PhaseStarted" } : []));
    return [...this.#opening, ...told];
  }
}
