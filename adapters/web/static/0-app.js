"use strict";

// on handles an event for any element, present or future, that matches a selector.
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

// fetchLatest waits for a pause in typing, and drops an answer that a newer question has overtaken.
const asking = new WeakMap();
function fetchLatest(owner, address, use) {
  asking.get(owner)?.abort();
  const mine = new AbortController();
  asking.set(owner, mine);
  setTimeout(async () => {
    try {
      const response = await fetch(address, { signal: mine.signal });
      use(new DOMParser().parseFromString(await response.text(), "text/html"));
    } catch (error) {
      if (error.name !== "AbortError") console.warn(error);
    }
  }, 120);
}

on("click", "[data-open]", (button) => document.getElementById(button.dataset.open).showModal());
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("click", "[data-menu]", (button) => (button.ariaExpanded = button.ariaExpanded !== "true"));

on("click", "[data-copy]", async (button) => {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text); // all that can be done on a page without https
  await navigator.clipboard?.writeText(text.textContent).then(() => (button.textContent = "Copied"), () => {});
});

on("click", "[data-add-row]", (button) => {
  const list = button.closest("[data-rows]");
  const rows = list.querySelectorAll(".form-row");
  const row = rows[0].cloneNode(true);
  const [first, next] = [0, rows.length].map((n) => `${list.dataset.rows}.${n}.`);
  row.querySelectorAll(".field-error").forEach((error) => error.remove());
  for (const element of row.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      if (["id", "for", "name", "list"].includes(name)) element.setAttribute(name, value.replace(first, next));
      if (name.startsWith("aria-") && name !== "aria-label") element.removeAttribute(name);
    }
    if (element.type === "checkbox") element.checked = false;
    else if (element.matches("input:not([type=hidden]), select, textarea")) element.value = "";
  }
  button.before(row);
  row.querySelector("input:not([type=hidden]), select").focus();
});

// The server acts once however often a form is sent. This only keeps the first answer on its way.
on("submit", "form[method=post]:not([data-download])", (form, event) => {
  if (form.ariaBusy === "true") event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// A data-live form filters the element of that id as it changes, and keeps the address in step.
on("input", "form[data-live]", (form) => {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  const address = location.pathname + (query.size ? `?${query}` : "");
  fetchLatest(form, address, (page) => {
    const results = page.getElementById(form.dataset.live);
    if (!results) return location.assign(address);
    document.getElementById(form.dataset.live).replaceWith(results);
    history.replaceState(null, "", address);
  });
});

on("input", "[data-suggest]", (input) =>
  fetchLatest(input, `${input.dataset.suggest}?q=${encodeURIComponent(input.value)}`, (page) =>
    input.list.replaceChildren(...page.querySelectorAll("option"))));

// A data-find box replaces the choices that follow it, apart from those that are chosen.
on("input", "[data-find]", (input) =>
  fetchLatest(input, `${input.dataset.find}?q=${encodeURIComponent(input.value)}`, (page) => {
    const list = input.nextElementSibling;
    input.model ??= list.lastElementChild.cloneNode(true);
    const fieldOf = (choice) => choice.control ?? choice;
    const kept = [...list.children].filter((choice) => fieldOf(choice).matches(':checked, [value=""]'));
    const found = [...page.querySelectorAll("option")].filter(({ value }) => !kept.some((choice) => fieldOf(choice).value === value));
    list.replaceChildren(...kept, ...found.map(({ value, text }) => {
      const choice = input.model.cloneNode(true);
      choice.lastChild.data = text;
      Object.assign(fieldOf(choice), { value, checked: false, selected: false });
      return choice;
    }));
  }));

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) return event.target.form?.requestSubmit();
  const typing = event.target.matches("input, textarea, select") || document.querySelector("dialog[open]");
  if (typing || event.repeat || event.metaKey || event.ctrlKey || event.altKey) return;
  const target = [...document.querySelectorAll("[data-key]")].findLast((element) => element.dataset.key === event.key); // the page's own before the frame's
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

// A form that came back refused opens where it was, at what is wrong.
for (const dialog of document.querySelectorAll("dialog[open]")) {
  dialog.close();
  dialog.showModal();
}
(document.querySelector("[data-active] [aria-invalid]") ?? document.querySelector("[data-active] [role=alert]"))?.focus();

function centreTabs() {
  for (const tabs of document.querySelectorAll(".tabs, .segments")) {
    new ResizeObserver(() => (tabs.scrollLeft = (tabs.querySelector("[aria-current]")?.offsetLeft ?? 0) - tabs.clientWidth / 2)).observe(tabs);
  }
}
centreTabs();

// Saving something, or changing tab, loads a page. The reader keeps their place in it.
const keepPlace = (path, saving) => (sessionStorage.place = JSON.stringify({ path, saving, top: scrollY }));
on("submit", "form[method=post]:not([data-download])", () => keepPlace(location.pathname, true));
on("click", "#claim-head .tabs a", (tab) => keepPlace(tab.pathname, false));
{
  const { path, saving, top } = JSON.parse(sessionStorage.place ?? "{}");
  delete sessionStorage.place;
  // With no toast, the page has come back to show a refusal, a preview or a secret, which decides where to look.
  if (path === location.pathname && (!saving || document.querySelector(".toast, dialog[open]"))) scrollTo(0, top);
}
