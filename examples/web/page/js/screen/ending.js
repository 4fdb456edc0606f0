// The end of a game: the standings, a review of the person's moves, and another game.

import { sound } from "../audio/effects.js";
import { closeDialogs, openDialog } from "../dialogs.js";
import { $, art, el, fill, flag } from "../dom.js";
import { restoreFocus } from "./keyboard.js";

/** @import { Backend, Findings, Mistake, Update } from "../types.js" */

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
 * @param {{backend: Backend, review?: () => Promise<Findings> | undefined, fanfare: boolean}} how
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
    const found = await review?.()?.then(report, (error) => [el("p", {}, `The review failed: ${error.message}`)]);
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

/** @param {Findings} findings */
function report({ mistakes, opening }) {
  const percent = (/** @type {number} */ share) => `${Math.round(Math.max(0, share) * 100)}%`;
  /** @type {(mistake: Mistake, heading: string | false) => HTMLElement} */
  const item = ({ played, better, chance, loss }, heading) =>
    el(
      "li",
      {},
      heading && el("b", {}, heading),
      el("span.bad", {}, played),
      el("span.bad", {}, percent(chance - loss)),
      el("span.good", {}, better),
      el("span.good", {}, percent(chance)),
    );
  const inPlay = mistakes.length
    ? [el("h3", {}, "Your biggest mistakes"), el("ol.mistakes", {}, mistakes.map((each) => item(each, `Round ${each.round}`)))]
    : [el("p", {}, "The computer found no clear mistake in your play.")];
  const before = opening.length ? [el("h3", {}, "Before play"), el("ol.opening", {}, opening.map((each) => item(each, false)))] : [];
  return [...inPlay, ...before, mistakes.length + opening.length > 0 && el("p.note", {}, "The figures are the computer's estimates of your chance to win.")];
}
