"use strict";

const { action, maxBytes } = document.querySelector("main").dataset;
const byId = (id) => document.getElementById(id);
const atOnce = 2;
const waiting = [];
let sending = 0;

function add(files) {
  const { value: type, text: label } = byId("type").selectedOptions[0];
  for (const file of files) {
    const row = byId("row").content.firstElementChild.cloneNode(true);
    const upload = { file, type, label, row };
    row.querySelector(".name").textContent = file.name;
    row.querySelector("progress").ariaLabel = file.name;
    row.querySelector("button").onclick = () => enqueue(upload);
    byId("files").append(row);
    if (file.size === 0) show(upload, "failed", "This is empty, or a folder.");
    else if (file.size > maxBytes) show(upload, "failed", `This is over ${maxBytes >> 20} MB. Split it or make it smaller.`);
    else enqueue(upload);
  }
  advance();
}

function show({ row }, outcome, text, canRetry = false) {
  row.className = outcome;
  row.querySelector(".state").textContent = text;
  row.querySelector("button").hidden = !canRetry;
}

function enqueue(upload) {
  show(upload, "", "Waiting");
  waiting.push(upload);
  advance();
}

function advance() {
  while (sending < atOnce && waiting.length > 0) send(waiting.shift());
  const count = (selector) => byId("files").querySelectorAll(selector).length;
  const ending = sending > 0 ? "Keep this page open." : count(".failed") > 0 ? "See the problems below." : "You can close this page.";
  if (count("li") > 0) byId("summary").textContent = `${count(".filed")} of ${count("li")} filed. ${ending}`;
}

// XMLHttpRequest, because fetch reports no progress on an upload.
function send(upload) {
  sending++;
  const request = new XMLHttpRequest();
  request.open("PUT", action + "?" + new URLSearchParams({ file_name: upload.file.name, document_type: upload.type }));
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => {
    upload.row.querySelector("progress").value = loaded / total;
    show(upload, "", loaded < total ? `Sending, ${Math.floor((100 * loaded) / total)}%` : "Saving");
  };
  request.onloadend = () => {
    const { status, response } = request;
    if (response?.reading?.damaged) show(upload, "failed", response.reading.reason);
    else if (response?.id) show(upload, "filed", `${status === 201 ? "Filed" : "Already filed"} as: ${upload.label}`);
    else show(upload, "failed", response?.error?.message ?? "It did not arrive. Check your connection.", status === 0 || status >= 500);
    sending--;
    advance();
  };
  request.send(upload.file);
}

byId("picker").onchange = ({ target }) => {
  add(target.files);
  target.value = "";
};
// The whole window takes a drop: a near miss would otherwise open the file and leave the page.
window.ondragover = (event) => {
  event.preventDefault();
  byId("zone").classList.add("over");
};
window.ondragleave = () => byId("zone").classList.remove("over");
window.ondrop = (event) => {
  event.preventDefault();
  byId("zone").classList.remove("over");
  add(event.dataTransfer.files);
};
window.onbeforeunload = (event) => {
  if (sending > 0) event.preventDefault();
};
