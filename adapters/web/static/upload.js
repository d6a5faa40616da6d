
// Files go one at a time to an upload link, which streams them to storage.
for (const zone of document.querySelectorAll("[data-upload]")) {
  let queue = Promise.resolve();
  let unfinished = 0;

  // XMLHttpRequest, because fetch reports no progress on an upload.
  const put = (address, file, progress) => new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("PUT", address);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onloadend = () => resolve(request.response);
    request.send(file);
  });

  const kindOf = (file) => (file.type.startsWith("image/") ? "photo" : "other");

  // A new document may be what the next stage was waiting for, so the claim's head is renewed with the list.
  const renew = (page) => {
    for (const id of ["results", "claim-head"]) {
      const [old, fresh] = [document, page].map((within) => within.getElementById(id));
      if (fresh && !old.querySelector("dialog[open]")) old.replaceWith(fresh);
    }
    centreTabs();
  };

  const add = (files, type) => {
    const link = fetch(zone.dataset.upload, { method: "POST" }).then(async (response) => ({ ok: response.status === 201, text: await response.text() }), () => ({}));
    for (const file of files) {
      const row = zone.querySelector("template").content.firstElementChild.cloneNode(true);
      const [name, progress, state] = row.children;
      name.textContent = file.name;
      state.textContent = "Waiting";
      zone.querySelector("ul").append(row);
      unfinished++;
      queue = queue.then(async () => {
        const { ok, text } = await link;
        state.textContent = "Sending";
        const reply = ok ? await put(`${text}?${new URLSearchParams({ file_name: file.name, document_type: type || kindOf(file) })}`, file, progress) : null;
        state.textContent = reply?.id ? "Filed" : reply?.error?.message ?? "It did not arrive. Check your connection and that you are signed in, then add it again.";
        state.classList.add(reply?.id ? "good" : "bad");
        progress.hidden = true;
        if (--unfinished === 0) fetchLatest(zone, location.href, renew);
      });
    }
  };

  zone.addEventListener("change", ({ target }) => {
    if (!target.files) return;
    add([...target.files], target.dataset.type ?? zone.querySelector("select").value);
    target.value = "";
  });
  // The whole window takes a drop: a near miss would otherwise open the file and leave the page.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") add([...event.dataTransfer.files], zone.querySelector("select").value);
    });
  }
  addEventListener("beforeunload", (event) => unfinished > 0 && event.preventDefault());
}
