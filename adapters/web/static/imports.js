
// An import that is under way shows its progress by loading its part of the page again.
setInterval(() => {
  const part = document.querySelector("[data-refresh]");
  if (!part || asking.has(part) || document.querySelector("dialog[open]")) return;
  setTimeout(() => asking.delete(part), 10000); // in case no answer comes
  fetchLatest(part, location.href, (page) => {
    if (document.querySelector("dialog[open]")) asking.delete(part);
    else part.replaceWith(page.getElementById(part.id) ?? part);
  });
}, 1000);

// A matching that has been changed must be previewed before it is imported.
on("change", "[data-matching]", (form) => {
  document.querySelector("#import-start button")?.setAttribute("disabled", "");
  form.querySelector("button").classList.add("primary");
});
