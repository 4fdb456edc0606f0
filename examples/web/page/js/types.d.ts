// The page's own types. Those of the games are generated from the library's JSON Schema:
// examples/online holds the generator, and the configuration with which tsc checks this folder.

import type * as debt from "debtcycle";
import type * as duel from "duelcreatures";

export interface Topic {
  title: string;
  text: string;
}

/** What a move will do, as far as that is certain: as marks for the board, and in words. */
export interface Forecast<M = unknown> {
  action: debt.Action | duel.Action;
  marks: M[];
  text: string;
}

/** The types that differ between the games. */
export interface Kit {
  Rules: debt.Rules | duel.Rules;
  View: debt.SnapshotView | duel.SnapshotView;
  Action: debt.Action | duel.Action;
  Event: debt.Event | duel.Event;
  Guide: { topics: Record<string, Topic>; opening?: string };
  Details: { forecasts: Forecast[] };
}

export interface DebtKit extends Kit {
  Rules: debt.Rules;
  View: debt.SnapshotView;
  Action: debt.Action;
  Event: debt.Event;
  Guide: Kit["Guide"] & { cards: Record<string, DebtCard> };
  Details: { forecasts: Forecast<{ seat: number; debts: number; cards: number }>[] };
}

export interface DebtCard extends Topic {
  count: number;
  /** The picture of what it does. */
  picture: string;
  /** The keys of the topics that explain it. */
  topics: string[];
  own: boolean;
}

export type Stat = "attack" | "defence" | "health";

export type Ranges = Record<Stat, [number, number]>;

/** Damage that is about to be dealt. */
export interface Blow {
  damage: number;
  fatal: boolean;
}

/** What a move will do to the creature in a lane, or with null to a hero. */
export interface Mark extends Partial<Blow> {
  seat: number;
  lane: number | null;
  words: string;
  changes?: Partial<Record<Stat, number>>;
  /** It loses its ward; it sets off an effect; it may be the random target; chance may add damage. */
  ward?: boolean;
  acts?: boolean;
  maybe?: boolean;
  more?: boolean;
}

export interface DuelCard extends Topic {
  tier: string;
  cost: number;
  ranges: Ranges;
  /** Each is also the key of a topic. */
  keywords: string[];
  triggers: string[];
  copies: string;
  /** The picture of the animal that its name mentions. */
  animal: string | null;
  own: boolean;
}

export interface DuelKit extends Kit {
  Rules: duel.Rules;
  View: duel.SnapshotView;
  Action: duel.Action;
  Event: duel.Event;
  Guide: Kit["Guide"] & {
    /** Names and pictures for the plain creatures, by seat and tier. */
    cast: Record<string, { name: string; kind: string }[]>[];
    army_size: number;
    cards: Record<string, DuelCard>;
    classes: Record<string, Topic & { hero: Ranges; offered: boolean; own: boolean }>;
    /** The classes that each seat may choose. */
    choices: string[][];
  };
  Details: {
    forecasts: (Forecast<Mark> & { wins: boolean })[];
    /** What an empty deck will cost this round: as things stand, and by id after summoning a card. */
    fatigue: Blow | null;
    fatigue_after: Record<number, Blow | null>;
  };
}

export type Snapshot = debt.Snapshot | duel.Snapshot;
export type FeedEntry = Snapshot["frames"][number]["event"];

/** What `bridge.update` sends. */
export interface Update<K extends Kit = Kit> {
  since: number;
  snapshot: Snapshot;
  /** For a client that is far behind, the new events. The snapshot then has no frames. */
  past: FeedEntry[];
  /** The log's sentence for each of those events or frames. */
  lines: (string | null)[];
  names: string[];
  /** Every line of the log that has no event, each with its place in the feed. */
  remarks: { at: number; text: string }[];
  refusals: { action: K["Action"]; text: string }[];
  details: K["Details"];
  ending: { text: string; standings: { seat: number; place: number; text: string }[] } | null;
  /** These two come only when `since` is 0. */
  rules?: K["Rules"];
  guide?: K["Guide"];
  can_undo?: boolean;
  /** Something has gone wrong, though the game goes on. */
  warning?: string | null;
  /** Another update is on its way, so the board stays busy. */
  more?: boolean;
}

export interface Hint<K extends Kit = Kit> {
  action: K["Action"];
  text: string;
}

export interface Mistake {
  round: number;
  played: string;
  better: string;
  chance: number;
  loss: number;
}

export interface Findings {
  mistakes: Mistake[];
  /** A choice before play, such as a class, if another was clearly better. */
  opening: Mistake[];
}

/**
 * Where a match's moves go. A backend hands every update to `match.receive`, asked for or not.
 * A call that is refused rejects with an Error whose `kind` is "refused".
 * The page has a button for an optional method only if the backend has that method.
 */
export interface Backend {
  /** Resolves once the move's update has been received. A `forced` move was the page's doing. */
  play(action: Kit["Action"], about: { version: number; forced: boolean }): Promise<void>;
  leave(): void;
  again?(): void;
  againLabel?: string;
  resign?(): Promise<void>;
  undo?(): Promise<void>;
  hint?(): Promise<Hint>;
  review?(): Promise<Findings>;
}

/** One moment of a game: all that a board draws. While events are shown, no move is legal. */
export interface Scene<K extends Kit = Kit> {
  view: K["View"];
  rules: K["Rules"];
  guide: K["Guide"];
  names: string[];
  /** The seats that have resigned. */
  left: number[];
  /** The events so far, without those that were taken back. */
  events: K["Event"][];
  legal: K["Action"][];
  refusals: Update<K>["refusals"];
  details: K["Details"] | null;
  hint: K["Action"] | null;
  /** Another moment follows at once, and until then the board takes no click. */
  passing: boolean;
  /** What to say in place of asking for a move. */
  status: string | null;
  /** Once the game is over, the buttons that take the place of the moves. */
  afterGame: HTMLElement[] | null;
  /** Make a move, or tell the person why it cannot be made. */
  play(action: K["Action"]): void;
  /** Draw this moment again, after a change of setting. */
  refresh(): void;
}

export interface Board<K extends Kit = Kit> {
  root: HTMLElement;
  draw(scene: Scene<K>): void;
  /** Show an event on the board as it stood. Calling `land` draws the view after the event. */
  animate(event: K["Event"], land: () => void): Promise<unknown>;
}

export type Options = Record<string, string>;

export interface Field {
  name: string;
  legend: string;
  labels: Record<string, string>;
  usual: string;
}

/** Passes a request to `bridge.consult`. It rejects with an Error in the library's words. */
export type Library = (request: { game: string; do: "guide"; options: Options; fields?: Options }) => Promise<any>;

/** A card or a class in the gallery. */
export interface Exhibit {
  title: string;
  picture: HTMLElement;
  facts: (Node | string | false)[];
}

export interface Tune {
  seconds: number;
  wave: OscillatorType;
  chords: number[][];
  figures: string[];
}

export interface Game<K extends Kit = Kit> {
  name: string;
  title: string;
  blurb: string;
  credit: string;
  cover(): HTMLElement[];
  /** The menu shows these without asking the library, so that no button moves when that has started. */
  presets: Record<string, Topic>;
  expansions: Record<string, Topic>;
  fields: Field[];
  newBoard(): Board<K>;
  /** A move that the page makes by itself, with what it says meanwhile. */
  forced?(scene: Scene<K>): Hint<K> | null;
  /** The keys of the topics that are worth a tip at this moment, most pressing first. */
  tips(scene: Scene<K>): (string | false)[];
  /** The pictures of the Rules dialog, each with its meaning. */
  glossary?(guide: K["Guide"]): [Node, string][];
  exhibits(guide: K["Guide"]): Exhibit[];
  keys: [string, string][];
  music: Tune;
}
