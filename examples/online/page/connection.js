// The WebSocket. It comes back by itself, and sends again whatever was not answered.

/** @import { Greeting, Request, ServerMessage, Update, Welcome } from "./protocol.js" */

/** The server is never silent for over 1.5 s. A browser does not notice a network that has gone quiet. */
const SILENCE_MS = 3_500;
const PATIENCE_MS = 6_000;
const LONGEST_RETRY_MS = 4_000;
const PASSING_REASONS = ["too_fast", "too_slow", "busy"];
const REPEAT_REASONS = ["stale", "not_now", "not_seated"];

/** @param {{reason: string, message: string}} why */
const refusal = ({ reason, message }) => Object.assign(new Error(message.replace(/\.?$/, ".")), { kind: "refused", reason });

/** @param {Greeting} greeting @param {(message: ServerMessage) => void} listener */
function openSocket(greeting, listener) {
  const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => socket.send(JSON.stringify(greeting));
  socket.onmessage = ({ data }) => listener(JSON.parse(data));
  return socket;
}

/** @param {Greeting & {type: "Create"}} request @param {AbortSignal} signal @returns {Promise<Welcome>} */
export function createRoom(request, signal) {
  return new Promise((resolve, reject) => {
    const socket = openSocket(request, (message) => {
      if (message.type === "Welcome") resolve(message);
      if (message.type === "Goodbye") reject(refusal(message));
      socket.close();
    });
    socket.onclose = signal.onabort = () => {
      reject(refusal({ reason: "offline", message: "The server cannot be reached" }));
      socket.close();
    };
  });
}

/**
 * @typedef {object} Listener
 * @property {(update: Update) => void} update
 * @property {(online: boolean) => void} online Told when the server can no longer be heard, and when it can.
 * @property {(reason: string, message: string) => void} ended The server will not have us back.
 */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {{request: Request, resolve(): void, reject(error: Error): void, sent: number}[]} */
  #unanswered = [];
  #welcomed = false;
  #failures = 0;
  #online = true;
  /** What happens next, unless the server is heard. */
  #timer = 0;
  #room;
  #listener;

  /** @param {string} room @param {string} token @param {Listener} listener */
  constructor(room, token, listener) {
    this.#room = room;
    this.token = token;
    this.#listener = listener;
    this.#connect();
  }

  /** Resolves once the server has saved the change. @param {Request} request @returns {Promise<void>} */
  ask(request) {
    return new Promise((resolve, reject) => {
      this.#unanswered.push({ request, resolve, reject, sent: this.#welcomed ? 1 : 0 });
      if (this.#welcomed) this.#socket?.send(JSON.stringify(request));
    });
  }

  close() {
    clearTimeout(this.#timer);
    this.#welcomed = false;
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #connect() {
    const greeting = /** @type {const} */ ({ type: "Enter", room: this.#room, token: this.token, live: true });
    this.#socket = openSocket(greeting, (message) => this.#receive(message));
    this.#socket.onclose = () => this.#reconnect();
    this.#listen();
  }

  /** Each failure doubles the patience, so that a long update gets through a slow network in the end. */
  #listen() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#setOnline(false);
      const patience = PATIENCE_MS * (this.#socket?.readyState === WebSocket.OPEN ? 2 ** Math.min(this.#failures, 3) : 1);
      this.#timer = setTimeout(() => this.#reconnect(), patience);
    }, SILENCE_MS);
  }

  #reconnect() {
    this.close();
    this.#setOnline(false);
    // The delay is uneven, so that a restarted server does not get everyone back at once.
    const delay = Math.min(LONGEST_RETRY_MS, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#timer = setTimeout(() => this.#connect(), delay);
  }

  /** @param {boolean} online */
  #setOnline(online) {
    if (this.#online !== online) this.#listener.online((this.#online = online));
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#listen();
    if (message.type !== "Goodbye") this.#setOnline(true);
    switch (message.type) {
      case "Pulse":
        return this.#socket?.send(JSON.stringify(message));
      case "Welcome":
        this.token = message.token;
        this.#welcomed = true;
        for (const waiting of this.#unanswered) {
          waiting.sent++;
          this.#socket?.send(JSON.stringify(waiting.request));
        }
        return;
      case "Update":
        this.#failures = 0;
        return this.#listener.update(message);
      case "Done":
        return this.#unanswered.shift()?.resolve();
      case "Refused": {
        const waiting = this.#unanswered.shift();
        // A repeat is refused when the first copy got through, and the update has shown the result.
        const repeated = waiting && waiting.sent > 1 && REPEAT_REASONS.includes(message.reason);
        return repeated ? waiting.resolve() : waiting?.reject(refusal(message));
      }
      case "Goodbye":
        if (PASSING_REASONS.includes(message.reason)) return;
        this.close();
        return this.#listener.ended(message.reason, refusal(message).message);
    }
  }
}
