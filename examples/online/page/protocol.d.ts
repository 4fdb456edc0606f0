// The messages on the socket. A game's own types are generated from its schema.

import type { Kit, Update as TableUpdate } from "../../web/page/js/types.js";

export type GameName = "debtcycle" | "duelcreatures";

export interface Settings {
  game: GameName;
  options: Record<string, string>;
  /** 0 is no clock. */
  turn_seconds: number;
}

export interface Person {
  name: string;
  you: boolean;
  here: boolean;
  host: boolean;
  wants_rematch: boolean;
  /** The computer is minding their seat. */
  replaced: boolean;
  /** Why they have left this game, if they have. */
  out: "resigned" | "timeout" | "absent" | null;
}

export interface Room extends Settings {
  /** How many games have begun here. */
  match: number;
  /** This client's seat, or null if it has none. */
  seat: number | null;
  /** A computer plays each seat that has no person. */
  seats: (Person | null)[];
  /** Those who wait for a seat in the next game. */
  queue: Person[];
  spectators: number;
  /** The seat to move. */
  mover: number | null;
  /** The game has ended, or only computers are still playing it. */
  over: boolean;
  /** The requests that this client may make now. */
  offers: Offer[];
  /** null while no clock is running. */
  seconds_left: number | null;
}

export type Greeting = { token?: string; live?: boolean } & (({ type: "Create"; name: string } & Settings) | { type: "Enter"; room: string });

export type Move = { type: "Move"; match: number; action: Kit["Action"]; expect: number };

export type Request =
  | Move
  | { type: "Ping" }
  | { type: "Ready"; match: number; expect: number }
  | { type: "Sit"; match: number; name: string }
  | { type: "Replace" | "Claim"; match: number; seat: number }
  | { type: "Stand" | "Start" | "Resign" | "TakeBack" | "Rematch" | "Withdraw"; match: number };

export type Offer = Exclude<Request["type"], "Ping" | "Ready">;

export interface Welcome {
  type: "Welcome";
  room: string;
  token: string;
}

export interface Update {
  type: "Update";
  room: Room;
  /** null if nothing has happened at the table. */
  table: TableUpdate | null;
}

export type ServerMessage =
  | Welcome
  | Update
  | { type: "Done" }
  | { type: "Pulse" }
  | { type: "Refused"; reason: string; message: string }
  | { type: "Goodbye"; reason: string; message: string };
