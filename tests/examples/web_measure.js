// Lists whatever is too small, cut off, covered or nameless on the screen as it stands.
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
  return { measured: texts.length + controls.length, problems };
}
