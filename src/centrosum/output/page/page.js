// The page is complete without this script, which adds the searches and the map's caption.
"use strict";

// Hides the entries that lack any of the typed words, and says how many are left.
function searchWith(input, status, texts, show, noun) {
  const lowered = texts.map((text) => text.toLowerCase());
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = lowered.map((text) => words.every((word) => text.includes(word)));
    matches.forEach(show);
    const found = matches.filter(Boolean).length;
    status.textContent = words.length ? `${found} of ${texts.length} ${noun}` : "";
  });
}

const filter = document.getElementById("filter");
if (filter) {
  const groups = [...document.querySelectorAll("article")];
  const entries = document.querySelectorAll("nav li");
  const texts = groups.map((group) =>
    [...group.querySelectorAll("h2, .sentence")].map((part) => part.textContent).join(" "));
  const show = (match, index) => (groups[index].hidden = entries[index].hidden = !match);
  searchWith(filter, document.getElementById("found"), texts, show, "groups");
  filter.hidden = false;
  filter.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const first = groups.find((group) => !group.hidden);
    first?.focus();
    first?.scrollIntoView();
  });
}

// A theme gets its search box when it is first opened, since a page may hold thousands.
document.addEventListener("click", ({ target }) => {
  const members = target.closest(".theme")?.querySelector(".members");
  const entries = [...(members?.querySelectorAll("li") ?? [])];
  if (entries.length <= 5 || members.querySelector("input")) return;
  const input = document.createElement("input");
  input.type = "search";
  input.placeholder = input.ariaLabel = "Search these sentences";
  members.prepend(input);
  const show = (match, index) => (entries[index].hidden = !match);
  const texts = entries.map((entry) => entry.textContent);
  searchWith(input, members.querySelector("[role=status]"), texts, show, "match.");
});

// A phone shows no tooltips, so a dot's sentence also appears under the map.
document.addEventListener("pointerover", ({ target }) => {
  const caption = target.closest?.(".atlas")?.querySelector("figcaption");
  if (!caption) return;
  caption.dataset.usual ??= caption.textContent;
  caption.textContent = target.matches(".map > circle") ? target.textContent : caption.dataset.usual;
});
