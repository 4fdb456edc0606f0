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
  here: boolean;
  wants_rematch: boolean;
}

export interface Room extends Settings {
  /** How many games have begun here. */
  match: number;
  /** This client's seat, or null for a spectator. */
  seat: number | null;
  /** A computer plays each seat that has no person. */
  seats: (Person | null)[];
  spectators: number;
  seconds_left: number | null;
}

export type Greeting = ({ type: "Create"; name: string } & Settings) | { type: "Enter"; room: string; token: string };

export type Request =
  | { type: "Ping" }
  | { type: "Sit"; match: number; name: string }
  | { type: "Move"; match: number; action: Kit["Action"]; expect: number }
  | { type: "Stand" | "Start" | "Resign" | "Rematch"; match: number };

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
  | { type: "Refused"; reason: string; message: string }
  | { type: "Goodbye"; reason: string; message: string };
