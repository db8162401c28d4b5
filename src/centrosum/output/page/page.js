// The page is complete without this script, which adds the filter and links sentences to the map.
"use strict";

const sections = [...document.querySelectorAll("section")];
const filter = document.getElementById("filter");

if (filter) {
  const entries = document.querySelectorAll("nav li");
  const texts = sections.map((section) =>
    [...section.querySelectorAll("h2, .sentence")].map((e) => e.textContent).join(" ").toLowerCase());
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    sections.forEach((section, index) => {
      section.hidden = entries[index].hidden = !texts[index].includes(wanted);
    });
    const shown = sections.filter((section) => !section.hidden).length;
    document.getElementById("found").textContent = wanted && `${shown} of ${sections.length} groups`;
  });
  filter.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const first = sections.find((section) => !section.hidden);
    first?.focus();
    first?.scrollIntoView();
  });
}

function point(event) {
  const section = event.target.closest?.("section");
  const caption = section?.querySelector("figcaption");
  if (!caption) return;
  const theme = event.target.closest("li[data-theme]")?.dataset.theme;
  for (const mark of section.querySelectorAll(".map > *")) {
    mark.classList.toggle("dim", theme !== undefined && mark.dataset.theme !== theme);
  }
  // A phone shows no tooltips, so a dot's sentence also appears under the map.
  caption.dataset.usual ??= caption.textContent;
  const isDot = event.target.matches(".map > circle");
  caption.textContent = isDot ? event.target.textContent : caption.dataset.usual;
}

function leave(event) {
  for (const mark of event.target.querySelectorAll(".dim")) mark.classList.remove("dim");
}

document.addEventListener("pointerover", point);
document.addEventListener("focusin", point);
for (const section of sections) section.addEventListener("mouseleave", leave);
