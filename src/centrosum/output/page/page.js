// The index's filter and the map's caption.

const filter = document.getElementById("filter");
if (filter) {
  const groups = [...document.querySelectorAll("article")];
  const entries = document.querySelectorAll("nav li");
  const names = [...entries].map((entry) => folded(entry.querySelector("bdi").textContent));
  filter.addEventListener("input", () => {
    // A name is found while it is still being typed.
    const words = patterns(filter.value.replace(/[^\s"]+/g, "$&*"));
    names.forEach((name, at) => (groups[at].hidden = entries[at].hidden = !holdsAll(name, words)));
    const left = groups.filter((each) => !each.hidden).length;
    document.getElementById("found").textContent = words.length ? `${left} of ${names.length} groups` : "";
  });
  filter.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const first = groups.find((each) => !each.hidden);
    first?.focus();
    first?.scrollIntoView();
  });
  filter.hidden = false;
}

// A phone shows no tooltips, so a dot's sentence also appears under the map.
document.addEventListener("pointerover", ({ target }) => {
  const caption = target.closest?.(".atlas")?.querySelector("figcaption");
  if (!caption) return;
  caption.dataset.usual ??= caption.textContent;
  caption.textContent = target.matches(".map > circle") ? target.textContent : caption.dataset.usual;
});
