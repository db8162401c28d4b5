// The panel that lists and searches records. Users' text only ever becomes text nodes.

const AT_ONCE = 30;
const panel = document.getElementById("records");
const [heading, within, tally, list, more, everywhere] =
  ["h2", "input", "[role=status]", "ol", ".more", ".everywhere"].map((part) => panel.querySelector(part));
const stores = document.querySelectorAll("script[type='application/json']");
const parsed = [];
let scope, found, wanted;

// Read on first use, so that a large report opens as fast as a small one.
function group(index) {
  if (!parsed[index]) {
    const { records, ...rest } = JSON.parse(stores[index].textContent);
    const listed = records.map(([text, facts, units, subjects]) => ({ text, facts, units, subjects, group: rest }));
    parsed[index] = { ...rest, records: listed };
  }
  return parsed[index];
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className && { className });
  made.append(...children);
  return made;
}

// Python counts code points, and JavaScript halves of them.
function offset(text, codePoints) {
  return [...text].slice(0, codePoints).join("").length;
}

function markedText(record) {
  const { text } = record;
  const units = record.units
    .filter(([theme, start]) => start !== undefined && scope.marks(theme))
    .map(([theme, start, end]) => [offset(text, start), offset(text, end), record.group.themes[theme].side]);
  const hits = wanted.flatMap((pattern) =>
    [...record.folded.matchAll(pattern)].map((hit) => [hit.index, hit.index + hit[0].length]));
  const cuts = [...new Set([0, text.length, ...[...units, ...hits].flatMap((span) => span.slice(0, 2))])];
  const paragraph = element("p");
  paragraph.dir = "auto";
  cuts.sort((a, b) => a - b).slice(1).forEach((end, at) => {
    const covers = (span) => span[0] < end && end <= span[1];
    const [piece, unit] = [text.slice(cuts[at], end), units.find(covers)];
    const kind = hits.some(covers) ? "found" : unit?.[2];
    paragraph.append(kind ? element("mark", kind, piece) : piece);
  });
  return paragraph;
}

function card(record) {
  const { name, themes } = record.group;
  const facts = [scope.isAll && stores.length > 1 && name, ...record.facts].filter(Boolean);
  const tags = [...new Set(record.units.map(([theme]) => themes[theme]))].map((theme) =>
    Object.assign(element("bdi", `id ${theme.side}`, theme.tag), { title: theme.text }));
  const cite = element("cite", "facts", ...facts.map((fact) => element("bdi", "", fact)));
  return element("li", "record", markedText(record), element("div", "facts", cite, ...tags));
}

function showMore() {
  const shown = list.childElementCount;
  list.append(...found.slice(shown, shown + AT_ONCE).map(card));
  more.hidden = list.childElementCount === found.length;
}

function search() {
  const { records, noun, remark } = scope;
  wanted = patterns(within.value);
  found = wanted.length ? records.filter((each) => holdsAll((each.folded ??= folded(each.text)), wanted)) : records;
  const total = `${records.length.toLocaleString("en")} ${noun}${records.length === 1 ? "" : "s"}`;
  tally.textContent = `${wanted.length ? `${found.length.toLocaleString("en")} of ` : ""}${total}${remark}`;
  list.replaceChildren();
  showMore();
}

function show(chosen, query = "") {
  scope = { marks: () => false, remark: "", ...chosen };
  heading.textContent = scope.title;
  everywhere.hidden = Boolean(scope.isAll);
  within.value = query;
  search();
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
}

function showAll(query) {
  const groups = [...stores].map((_, index) => group(index));
  const remark = groups.every((each) => each.isWhole) ? "" : ": those that this report quotes";
  const records = groups.flatMap((each) => each.records);
  show({ title: "All records", records, noun: groups[0].noun, remark, isAll: true }, query);
  within.focus();
}

// What a button's data-open may name, within one group.
const SCOPES = {
  theme({ themes, records, isWhole }, at) {
    const { text, closest, isProposed } = themes[at];
    const rest = records.filter((record) => record.units.some(([theme]) => theme === at));
    return {
      title: text,
      records: [...new Set([...closest.map((index) => records[index]), ...rest])],
      marks: (theme) => theme === at,
      remark: isWhole && !isProposed ? ", the most typical first" : ": the most typical only",
    };
  },
  subject: ({ subjects, themes, records }, at) => ({
    title: subjects[at],
    records: records.filter((record) => record.subjects.includes(at)),
    marks: (theme) => themes[theme].subject === at,
  }),
  uncoded: ({ themes, records }) => ({
    title: "In no theme",
    records: records.filter((record) => record.units.every(([theme]) => themes[theme].isProposed)),
  }),
};

document.addEventListener("click", ({ target }) => {
  if (target === panel || target.closest("#records .close")) return panel.close();
  const [index, kind, at] = target.closest("[data-open]")?.dataset.open.split(" ") ?? [];
  if (kind) show({ noun: group(index).noun, ...SCOPES[kind](group(index), Number(at)) });
});
within.addEventListener("input", search);
more.addEventListener("click", showMore);
everywhere.addEventListener("click", () => showAll(within.value));

// Typing at the top of the page goes on in the panel.
const opener = document.getElementById("search");
function handOver({ isComposing }) {
  if (isComposing || !opener.value) return;
  showAll(opener.value);
  opener.value = "";
}
opener.addEventListener("input", handOver);
opener.addEventListener("compositionend", handOver);
opener.hidden = !stores.length;
