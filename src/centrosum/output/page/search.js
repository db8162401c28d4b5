// Finding typed words in users' text.
"use strict";

// Without accents or curly quotes. Every offset stays as it was, so a match can be marked.
function folded(text) {
  return text.replace(/[^\0-\x7f]/g, (sign) => {
    if ("‘’ʼ´′".includes(sign)) return "'";
    if ("“”„".includes(sign)) return '"';
    const bare = sign.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
    return bare.length === 1 ? bare : sign;
  });
}

// A letter of a script that puts spaces between its words. In the others, a word may end anywhere.
const SPACED = String.raw`(?![\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Hang}])[\p{L}\p{N}]`;
const SPACED_START = new RegExp(`^${SPACED}`, "u");
const SPACED_END = new RegExp(`${SPACED}$`, "u");
const SIGNS = { "*": String.raw`[\p{L}\p{N}]*`, "'": "'?", " ": String.raw`\s+` };

// A pattern for each whole word or "quoted phrase", to be tried on folded text. * is any letters.
function patterns(query) {
  const terms = folded(query.normalize()).match(/"[^"]*"?|[^\s"]+/g) ?? [];
  return terms
    .map((term) => term.replaceAll('"', "").trim().replace(/\s+/g, " ").replace(/\*+/g, "*"))
    .filter((term) => /[^*' ]/.test(term))
    .map((term) => {
      const body = term.replace(/[*' \\^$.+?()[\]{}|/]/g, (sign) => SIGNS[sign] ?? `\\${sign}`);
      const before = SPACED_START.test(term) || term[0] === "*" ? `(?<!${SPACED})` : "";
      // "app" is in "app's", but "can" is not in "can't".
      const after = SPACED_END.test(term) ? `(?!${SPACED}|'(?!s\\b)${SPACED})` : "";
      return new RegExp(before + body + after, "giu");
    });
}

function holdsAll(text, wanted) {
  return wanted.every((pattern) => text.search(pattern) >= 0);
}
