// The end of a game: the standings, a review of the person's moves, and another game.

import { sound } from "../audio/effects.js";
import { closeDialogs, openDialog } from "../dialogs.js";
import { $, art, el, fill, flag } from "../dom.js";
import { restoreFocus } from "./keyboard.js";

/** @import { Backend, Mistake, Update } from "../types.js" */

/**
 * @param {Backend} backend
 * @param {import("../dom.js").Attributes} attributes
 */
function againButton(backend, attributes) {
  return backend.again && el("button.button.primary", { onclick: () => backend.again?.(), ...attributes }, backend.againLabel ?? "Play again");
}

/**
 * What the board offers once the dialog is closed.
 * @param {() => void} showResults
 * @param {Backend} backend
 */
export function afterGameButtons(showResults, backend) {
  const again = againButton(backend, { id: "again-on-board" });
  return [el("button.button", { id: "results", onclick: showResults }, "Results"), ...(again ? [again] : [])];
}

/**
 * @param {Update} update
 * @param {{backend: Backend, review?: () => Promise<Mistake[]> | undefined, fanfare: boolean}} how
 */
export function showEnding({ snapshot, ending, names }, { backend, review, fanfare }) {
  if (!ending || !snapshot.result) return;
  const [{ seat }, { winners }] = [snapshot.view, snapshot.result];
  const lost = seat !== null && !winners.includes(seat);
  const verdict = seat === null ? "Game over" : lost ? "Defeat" : winners.length > 1 ? "A tie" : "Victory";
  const standings = ending.standings.map((row) =>
    el("tr", { "data-own": flag(row.seat === seat) }, el("td", {}, row.place), el("th", { scope: "row" }, names[row.seat]), el("td", {}, row.text)),
  );
  const findings = el("section", { id: "findings", role: "status" });
  const showReview = async () => {
    fill(findings, el("p.waiting", {}, "Going over your moves…")).scrollIntoView();
    const found = await review?.()?.then(mistakeList, (error) => [el("p", {}, `The review failed: ${error.message}`)]);
    fill(findings, found).scrollIntoView();
  };
  closeDialogs();
  const dialog = openDialog(
    "ending",
    verdict,
    el(
      ".body",
      {},
      // The focus starts here, so that one Enter too many does not skip the result.
      el("h2", { id: "verdict", tabindex: -1, autofocus: "" }, art("icons", "crown"), verdict),
      el("p", { id: "outcome" }, ending.text),
      el("p.settings", {}, $("#caption").textContent),
      el("table", { id: "standings" }, standings),
      findings,
    ),
    el(
      "footer.buttons",
      {},
      el("button.button", { id: "see-table", onclick: () => dialog.close() }, "See the table"),
      review && seat !== null && el("button.button", { id: "review", onclick: showReview }, "Review"),
      againButton(backend, { id: "again" }),
    ),
  );
  dialog.classList.toggle("lost", lost);
  dialog.addEventListener("close", restoreFocus);
  if (fanfare) sound(lost ? "defeat" : "victory");
}

/** @param {Mistake[]} mistakes */
function mistakeList(mistakes) {
  if (!mistakes.length) return [el("p", {}, "The computer found no clear mistake in your play.")];
  const percent = (/** @type {number} */ share) => `${Math.round(Math.max(0, share) * 100)}%`;
  const items = mistakes.map(({ round, played, best, chance, loss }) =>
    el(
      "li",
      {},
      el("b", {}, `Round ${round}`),
      el("span.bad", {}, `You chose: ${played}`),
      el("span.bad", {}, percent(chance - loss)),
      el("span.good", {}, `Better: ${best}`),
      el("span.good", {}, percent(chance)),
    ),
  );
  return [el("h3", {}, "Your biggest mistakes"), el("p.note", {}, "With the computer's estimate of your chance to win."), el("ol", {}, items)];
}
