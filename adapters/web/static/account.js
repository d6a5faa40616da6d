
// A new firm is most likely in its owner's time zone.
for (const option of document.querySelectorAll("[data-own-zone] option")) {
  if (option.value === Intl.DateTimeFormat().resolvedOptions().timeZone) option.selected = true;
}
