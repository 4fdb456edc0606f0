// Modal dialogs. One exists only while it is open.

import { $$, el } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} id
 * @param {string} label
 * @param {(Child | Child[])[]} children
 */
export function openDialog(id, label, ...children) {
  const dialog = /** @type {HTMLDialogElement} */ (el("dialog", { id, "aria-label": label }, ...children));
  dialog.onclose = () => dialog.remove();
  // The second half of the double click that opened it must not answer it.
  dialog.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of /** @type {HTMLDialogElement[]} */ ($$("dialog"))) {
    dialog.close();
    dialog.remove();
  }
}

/**
 * Something to read. Only its body scrolls, and the `key` that opened it closes it.
 * @param {{id: string, title: string, key: string}} about
 * @param {(Child | Child[])[]} body
 */
export function openSheet({ id, title, key }, ...body) {
  const close = el("button.button", { "data-key": key, onclick: () => dialog.close() }, "Close");
  const dialog = openDialog(id, title, el("header", {}, el("h2", {}, title), close), el(".body", { tabindex: 0, autofocus: "" }, ...body));
  dialog.onpointerdown = ({ target }) => target === dialog && dialog.close(); // on the backdrop
  return dialog;
}

/**
 * Ask before something is lost. The focus starts on Cancel, so that a stray Enter is safe.
 * @param {string} question
 * @param {string} yesLabel
 * @returns {Promise<boolean>}
 */
export function confirm(question, yesLabel) {
  const dialog = openDialog(
    "confirm",
    question,
    el("p.body", {}, question),
    el(
      "footer.buttons",
      {},
      el("button.button", { id: "confirm-no", autofocus: "", onclick: () => dialog.close() }, "Cancel"),
      el("button.button.primary", { id: "confirm-yes", onclick: () => dialog.close("yes") }, yesLabel),
    ),
  );
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}
