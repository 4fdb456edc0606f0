// Modal dialogs. One exists only while it is open.

import { $, $$, el } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} id
 * @param {string} label
 * @param {(Child | Child[])[]} children
 */
export function openDialog(id, label, ...children) {
  const dialog = /** @type {HTMLDialogElement} */ (el("dialog", { id, "aria-label": label }, ...children));
  dialog.onclose = () => dialog.remove();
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
 * A dialog hides all else, so a message moves into it for as long as it is open.
 * @param {HTMLElement} message
 * @param {() => Element} home Where it is otherwise.
 */
export function keepInSight(message, home) {
  const place = () => {
    const parent = $$("dialog[open]").at(-1) ?? home();
    if (message.parentNode !== parent) parent.insertBefore(message, $(":scope > footer", parent));
  };
  new MutationObserver(place).observe(document.body, { childList: true, attributeFilter: ["data-screen"] });
  place();
}

/**
 * Something to read. Only its body scrolls, and the `key` that opened it closes it.
 * @param {{id: string, title: string, key: string}} about
 * @param {(Child | Child[])[]} body
 */
export function openSheet({ id, title, key }, ...body) {
  const close = el("button.button", { "data-key": key, onclick: () => dialog.close() }, "Close");
  const dialog = openDialog(id, title, el("header", {}, el("h2", {}, title), close), el(".body", { tabindex: 0, autofocus: "" }, ...body));
  // A click on the backdrop closes it, but not the end of a press that began elsewhere.
  dialog.onpointerdown = (press) => (dialog.onclick = press.target === dialog ? () => dialog.close() : null);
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
