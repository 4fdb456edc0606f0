// The WebSocket. It comes back by itself, and sends again whatever was not answered.

/** @import { Greeting, Request, ServerMessage, Update, Welcome } from "./protocol.js" */

const PING_MS = 10_000;
const SILENCE_MS = 25_000;
const LONGEST_RETRY_MS = 4_000;
const PASSING_REASONS = ["too_fast", "too_slow"];
const REPEAT_REASONS = ["stale", "resigned", "game_over", "not_now", "not_seated"];

/** @param {{reason: string, message: string}} why */
const refusal = ({ reason, message }) => Object.assign(new Error(message.replace(/\.?$/, ".")), { kind: "refused", reason });

/** @param {Greeting} greeting @param {(message: ServerMessage) => void} listener */
function openSocket(greeting, listener) {
  const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => socket.send(JSON.stringify(greeting));
  socket.onmessage = ({ data }) => listener(JSON.parse(data));
  return socket;
}

/** @param {Greeting & {type: "Create"}} request @returns {Promise<Welcome>} */
export function createRoom(request) {
  return new Promise((resolve, reject) => {
    const socket = openSocket(request, (message) => {
      if (message.type === "Welcome") resolve(message);
      if (message.type === "Goodbye") reject(refusal(message));
      socket.close();
    });
    socket.onclose = () => reject(refusal({ reason: "offline", message: "The server cannot be reached" }));
  });
}

/**
 * @typedef {object} Listener
 * @property {(update: Update) => void} update
 * @property {() => void} dropped The connection is lost, for now.
 * @property {(reason: string, message: string) => void} ended The server will not have us back.
 */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {{request: Request, resolve(): void, reject(error: Error): void, sent: number}[]} */
  #unanswered = [];
  #welcomed = false;
  #failures = 0;
  #retry = 0;
  #heard = 0;
  #pulse;
  #room;
  #listener;

  /** @param {string} room @param {string} token @param {Listener} listener */
  constructor(room, token, listener) {
    this.#room = room;
    this.token = token;
    this.#listener = listener;
    this.#pulse = setInterval(() => this.#checkPulse(), PING_MS);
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
    clearInterval(this.#pulse);
    this.#hangUp();
  }

  #connect() {
    this.#heard = Date.now();
    const greeting = /** @type {const} */ ({ type: "Enter", room: this.#room, token: this.token });
    this.#socket = openSocket(greeting, (message) => this.#receive(message));
    this.#socket.onclose = () => this.#reconnect();
  }

  #hangUp() {
    clearTimeout(this.#retry);
    this.#welcomed = false;
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #reconnect() {
    this.#hangUp();
    this.#listener.dropped();
    // The delay is uneven, so that a restarted server does not get everyone back at once.
    const delay = Math.min(LONGEST_RETRY_MS, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(() => this.#connect(), delay);
  }

  /** A browser does not notice a network that has gone quiet. */
  #checkPulse() {
    const waiting = !this.#welcomed || this.#unanswered.length > 0;
    if (!waiting) this.ask({ type: "Ping" });
    else if (Date.now() - this.#heard > SILENCE_MS) this.#reconnect();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#heard = Date.now();
    switch (message.type) {
      case "Welcome":
        this.token = message.token;
        this.#welcomed = true;
        this.#failures = 0;
        for (const waiting of this.#unanswered) {
          waiting.sent++;
          this.#socket?.send(JSON.stringify(waiting.request));
        }
        return;
      case "Update":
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
