// The form that codes one record. The likeliest themes stand above its search box, and the rest below.
function preparePicker(form) {
  const [[likely, others], finder] = [$$(".choices", form), $(".finder", form)];
  const rest = $$(".choice", others);

  // One that stands above is found too, so that nobody words it a second time.
  function twinOf(choice) {
    const twin = Object.assign(choice.cloneNode(true), { original: $("input", choice) });
    $("kbd", twin)?.remove();
    $("input", twin).removeAttribute("name");
    return twin;
  }

  function list() {
    const typed = finder.value.trim();
    const words = typed.toLowerCase().split(/\s+/);
    const matches = (choice) => words.every((word) => $("span", choice).textContent.toLowerCase().includes(word));
    others.replaceChildren(...rest.filter((choice) => choice.parentNode !== likely && matches(choice)));
    if (!typed) return;
    const made = $("template", form).content.firstElementChild.cloneNode(true);
    $("input", made).value = $("bdi", made).textContent = typed;
    others.prepend(...$$(".choice", likely).filter(matches).map(twinOf));
    others.append(made);
  }

  function endSearch() {
    finder.value = "";
    list();
    form.focus({ preventScroll: true });
  }

  finder.addEventListener("input", list);
  others.addEventListener("change", ({ target }) => {
    if (!finder.value.trim()) return;
    const choice = target.closest(".choice");
    if (choice.original) choice.original.checked = target.checked;
    else likely.append(choice);
    endSearch();
  });
  // A search must not hide a theme that is ticked.
  finder.addEventListener("focus", () => likely.append(...$$(".choice:has(:checked)", others)));
  form.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isSearching = target === finder || (finder.value.trim() && others.contains(target));
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (event.isComposing || !(step || (isSearching && ["Enter", "Escape"].includes(key)))) return;
    event.preventDefault();
    const stops = $$(".choice input, .finder", form);
    if (step) stops[Math.max(stops.indexOf(target) + step, 0)]?.focus();
    else if (key === "Escape" || !finder.value.trim()) endSearch();
    else (target === finder ? $("input", others) : target).click();
  });
  form.focus({ preventScroll: true });
}
