// The server draws every page. This script sends the edits, and redraws in place once they are saved.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const GONE = "Centrosum does not answer. Start centrosum review again: the study has every edit that was shown.";
let isBusy = false;
let noticeTimer;

function notify({ message, detail }, isError = false) {
  const notice = $("#notice");
  const strong = Object.assign(document.createElement("b"), { textContent: detail ?? "" });
  notice.replaceChildren(Object.assign(document.createElement("span"), { textContent: message }), strong);
  notice.classList.toggle("failed", isError);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), isError ? 20000 : 5000);
}

async function ask(address, options) {
  const response = await fetch(address, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(GONE);
  return response;
}

async function fetchPage(address) {
  let response = await ask(address);
  // An undo may have taken away the very theme that was open.
  if (response.status === 404) response = await ask($("header nav a").href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error($("h1", page).textContent);
  return { page, url: response.url };
}

function show({ page, url }) {
  const counts = new Map($$("[data-count]").map(({ dataset }) => [dataset.count, dataset.records]));
  $("dialog[open]")?.close(); // That gives the focus back to the button that opened it.
  const [focused, scrolled] = [document.activeElement.id, $("#themes").scrollTop];
  const moved = url !== location.href.split("#")[0];
  $("#page").replaceWith($("#page", page));
  document.title = page.title;
  $("#themes").scrollTop = scrolled;
  for (const count of $$("[data-count]")) {
    const gain = count.dataset.records - counts.get(count.dataset.count);
    if (gain) count.dataset.gain = gain > 0 ? `+${gain}` : `−${-gain}`;
  }
  if (moved) history.pushState(null, "", url);
  if (moved || $(".picker")) scrollTo(0, 0);
  arrive();
  document.getElementById(focused)?.focus({ preventScroll: true });
}

function arrive() {
  const [list, current] = [$("#themes"), $("#themes [aria-current]")];
  const top = current ? current.offsetTop - list.scrollTop : 0;
  if (top < 0 || top > list?.clientHeight - 40) list.scrollTop += top - list.clientHeight / 2;
  $$(".picker").forEach(preparePicker);
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.dataset.removes) body.delete("themes", button.dataset.removes);
  const response = await ask(form.action, { method: "POST", body });
  const reply = await response.json();
  if (response.status === 400 && $(".error", form)) return ($(".error", form).textContent = reply.message);
  if (response.status < 500) show(await fetchPage(reply.next ?? location.href));
  notify(reply, !response.ok);
}

// One thing at a time, so that a second Enter cannot answer for a record that is not shown yet.
async function alone(work) {
  if (isBusy) return;
  document.body.ariaBusy = isBusy = true;
  try {
    await work();
  } catch (error) {
    const beside = $("dialog[open] .error");
    if (beside) beside.textContent = error.message;
    else notify(error, true);
  } finally {
    document.body.ariaBusy = isBusy = false;
  }
}

async function openFetched(address) {
  const dialog = $("dialog", (await fetchPage(address)).page);
  $("#page").append(dialog);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  preparePicker($(".picker", dialog));
}

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  alone(() => send(event.target, event.submitter));
});

document.addEventListener("click", ({ target }) => {
  const { opens, closes, fetches } = target.closest("button")?.dataset ?? {};
  if (opens) document.getElementById(opens).showModal();
  if (opens) $("dialog[open] [type=text]")?.select();
  if (closes !== undefined) target.closest("dialog").close();
  if (fetches) alone(() => openFetched(fetches));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".groups select")) location.href = target.value;
});

// A key does what the control with that `data-key` does, and a letter starts a search for a theme.
document.addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.key}` : event.key;
  if (event.altKey || event.defaultPrevented) return;
  if (target.matches("input:not([type=checkbox]), select")) return;
  if (key === "Enter" && target.matches("a, button, summary")) return;
  const front = $("dialog[open]") ?? document;
  const control = $$("[data-key]", front).find(({ dataset }) => dataset.key === key);
  if (!control) return /^\p{L}$/u.test(key) && $(".finder", front)?.focus();
  event.preventDefault();
  if (!event.repeat && !isBusy) control.click();
});

// Another tab or program may have edited the study meanwhile. A form that is in use stays.
addEventListener("focus", async () => {
  const seen = $("header")?.dataset.stamp;
  const fresh = seen && (await fetchPage(location.href).catch(() => null));
  if (!fresh || isBusy || $("dialog[open], .picker") || $("header").dataset.stamp !== seen) return;
  if ($("header", fresh.page).dataset.stamp !== seen) show(fresh);
});
addEventListener("popstate", () => location.hash || location.reload());
addEventListener("DOMContentLoaded", arrive);
