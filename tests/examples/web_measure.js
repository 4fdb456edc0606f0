// Lists whatever is too small, cut off, broken, covered or nameless on the screen as it stands.
async () => {
  await Promise.all(document.getAnimations().map((animation) => animation.finished.catch(() => {})));
  const root = document.querySelector("dialog[open]") ?? document.body;
  const shown = [...root.querySelectorAll("*:not(aside *, .unseen, #toast)")].filter((one) => one.getClientRects().length);
  // What a row has scrolled out of sight can be scrolled back.
  const scrolledAway = (one) => {
    const row = one.closest("[data-many], .body, [data-phase=choose]");
    if (!row || getComputedStyle(row).overflow === "visible") return false;
    const [inner, outer] = [one.getBoundingClientRect(), row.getBoundingClientRect()];
    return row.matches("[data-many]") ? inner.left < outer.left || inner.right > outer.right : inner.top < outer.top || inner.bottom > outer.bottom;
  };
  const texts = shown.filter((one) => [...one.childNodes].some((node) => node instanceof Text && node.data.trim()));
  const controls = shown.filter((one) => one.matches("button"));
  const problems = [];
  const note = (one, problem) => problems.push(`${one.className || one.id} "${one.textContent}" ${problem}`);

  for (const one of texts) {
    if (parseFloat(getComputedStyle(one).fontSize) < 12) note(one, "is under 12 px");
    const clamped = getComputedStyle(one).webkitLineClamp !== "none";
    if (one.closest(".card") && !clamped && one.clientWidth && one.scrollWidth > one.clientWidth + 1) note(one, "overflows");
  }
  for (const one of root.querySelectorAll(".held .name")) if (!shown.includes(one)) note(one, "is hidden");
  for (const one of [...texts, ...controls].filter((each) => !scrolledAway(each))) {
    const { left, top, right, bottom } = one.getBoundingClientRect();
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) note(one, "is off the screen");
  }
  for (const one of [...controls, ...shown.filter((each) => each.matches(".debts, .supplies"))].filter((each) => !scrolledAway(each))) {
    const { x, y, width, height } = one.getBoundingClientRect();
    if (!one.contains(document.elementFromPoint(x + width / 2, y + height / 2))) note(one, "is covered");
    if (Math.min(width, height) < 34) note(one, "is too small for a finger");
    if (!(one.ariaLabel ?? one.textContent)) note(one, "has no name");
  }
  for (const one of texts.filter((each) => each.matches(".name, .choice > b, #caption, h2, h4"))) {
    for (const node of [...one.childNodes].filter((each) => each instanceof Text)) {
      for (const { 0: word, index } of node.data.matchAll(/\p{L}+/gu)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) note(one, `breaks in "${word}"`);
      }
    }
  }
  const toast = document.querySelector("#toast:not(:empty)")?.getBoundingClientRect();
  if (toast && (!toast.height || toast.top < 0 || toast.bottom > innerHeight + 1)) problems.push("the toast cannot be read");
  for (const one of toast ? [...root.querySelectorAll("button")].filter((each) => !scrolledAway(each)) : []) {
    const { left, top, right, bottom } = one.getBoundingClientRect();
    if (left < toast.right && toast.left < right && top < toast.bottom - 1 && toast.top + 1 < bottom) note(one, "is under the toast");
  }
  return { measured: texts.length + controls.length, problems };
}
