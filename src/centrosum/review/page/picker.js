// The form that codes one record. The likeliest themes stand above its search box, and others below.
function preparePicker(form) {
  const [likely, others] = $$(".choices", form);
  const [finder, showAll] = [$("[type=search]", form), $("[data-shows-all]", form)];
  const rest = $$(".choice:not(:has(kbd, :checked))", likely);
  let showsAll = false;

  function list() {
    const typed = finder.value.trim();
    const words = typed.toLowerCase().split(/\s+/);
    const matches = (choice) => words.every((word) => choice.textContent.toLowerCase().includes(word));
    others.replaceChildren(...rest.filter((choice) => choice.parentNode !== likely && (typed ? matches(choice) : showsAll)));
    showAll.hidden = showsAll || Boolean(typed) || !rest.length;
    if (!typed) return;
    // One that stands above already is found too, so that nobody words it again.
    for (const choice of $$(".choice", likely).filter(matches).reverse()) {
      const twin = choice.cloneNode(true);
      $("kbd", twin)?.remove();
      $("input", twin).removeAttribute("name");
      twin.original = $("input", choice);
      others.prepend(twin);
    }
    const made = $("template", form).content.firstElementChild.cloneNode(true);
    $("input", made).value = $("bdi", made).textContent = typed;
    others.append(made);
  }

  others.addEventListener("change", ({ target }) => {
    const choice = target.closest(".choice");
    if (choice.original) choice.original.checked = target.checked;
    else likely.append(choice);
    finder.value = "";
    list();
    form.focus();
  });
  finder.addEventListener("input", list);
  finder.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter" && finder.value.trim()) return $("input", others).click();
    finder.value = "";
    list();
    form.focus();
  });
  showAll.addEventListener("click", () => {
    showsAll = true;
    list();
    form.focus();
  });
  form.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = $$(".choice input, [type=search]", form);
    stops[Math.max(stops.indexOf(event.target) + step, 0)]?.focus();
  });
  // Among the found themes, Enter ticks. Elsewhere it saves.
  others.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.target.click();
  });
  rest.forEach((choice) => choice.remove());
  list();
  form.focus({ preventScroll: true });
}
