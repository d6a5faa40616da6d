
// A new check goes wholly to its first payee until someone splits it.
on("input", "[data-new-check] [name=total_amount]", (total) => {
  const [first, ...others] = total.form.querySelectorAll("[data-rows=allocations] [name$='.amount']");
  if (others.every((amount) => !amount.value) && ["", total.dataset.was ?? total.defaultValue].includes(first.value)) first.value = total.value;
  total.dataset.was = total.value;
});

on("click", "[data-use-split]", (button) => {
  const parts = button.closest("[data-split]").querySelectorAll("[data-amount]");
  const list = document.querySelector("[data-rows=allocations]");
  list.closest("details")?.setAttribute("open", "");
  while (list.querySelectorAll(".form-row").length < parts.length) list.querySelector("[data-add-row]").click();
  for (const input of list.querySelectorAll("input, select")) {
    const [, row, field] = input.name.split(".");
    input.value = parts[row]?.dataset[field] ?? "";
  }
  list.closest("form[data-answers]")?.requestSubmit();
  list.querySelector("input").focus();
});

// Approving takes the answers that were applied, so it waits while there are newer ones.
on("input", "[data-answers]", (form) => {
  document.querySelector("[data-approve] > button")?.setAttribute("disabled", "");
  form.querySelector(".form-actions .btn").classList.add("primary");
});
