// Every page works without this script. It adds dropping, progress, and forms that lose nothing.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const chosen = new Map(); // for each drop zone, its [path, file] pairs
const key = (field) => `${field.form.dataset.remember || location.pathname} ${field.name}`; // in the session's storage
const answered = (field) => sessionStorage.getItem(`answered ${key(field)}`) !== null;

async function filesBelow(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader(), found = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) found.push(...(await filesBelow(child)));
  }
  return found;
}

function takeFiles(zone) {
  const status = zone.querySelector("output"), clear = zone.querySelector(".clear");
  const hold = (files) => {
    chosen.set(zone, files);
    const tops = [...new Set(files.map(([path]) => path.split("/")[0]))];
    const names = tops.slice(0, 3).join(", ") + (tops.length > 3 ? ", …" : "");
    status.textContent = files.length ? `${counted(files.length, "file")}: ${names}` : "";
    clear.hidden = !files.length;
  };
  const add = (files) => {
    hold([...chosen.get(zone), ...files]);
    const box = zone.closest("form").elements[`${zone.dataset.name}_text`];
    if (files.length && box && answered(box)) { // the files replace the last question's text
      box.value = "";
      box.dispatchEvent(new Event("input"));
    }
  };
  hold([]);
  clear.addEventListener("click", () => hold([]));
  for (const input of all("input", zone)) {
    const take = () => {
      add([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
    input.addEventListener("change", take);
    take();
  }
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", async ({ dataTransfer }) => {
    zone.classList.remove("over");
    const dropped = [...dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry(), file = item.getAsFile();
      return entry ? filesBelow(entry) : [[file.name, file]];
    });
    try {
      add((await Promise.all(dropped)).flat());
    } catch {
      status.textContent = "The browser could not read what was dropped. Choose it with the buttons.";
    }
  });
}

// The form stays on the screen until it is accepted, so a refusal leaves everything as it was.
function send(event) {
  event.preventDefault();
  const form = event.target, button = form.querySelector("[type=submit]"), alert = form.querySelector("[role=alert]");
  if (button.ariaDisabled) return;
  const data = new FormData(form), limits = document.body.dataset, caption = button.textContent;
  for (const zone of all(".drop", form)) {
    for (const [path, file] of chosen.get(zone)) data.append(zone.dataset.name, file, path);
  }
  const end = (message) => {
    [button.ariaDisabled, button.textContent, alert.textContent] = [null, caption, message];
    if (message) alert.scrollIntoView({ block: "nearest" });
  };
  const files = [...data.values()].filter((value) => value.name);
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > limits.mostFiles || size > limits.largestUpload) return end(limits.tooMuch);
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => {
    if (size) button.textContent = loaded < total ? `Sending… ${Math.floor((100 * loaded) / total)}%` : "Reading…";
  };
  request.onerror = () => end("That could not be sent. Check that Quillprint still runs and the files are still there.");
  request.onload = () => {
    if (request.status === 401) return end("You are signed out. Sign in again in another tab, then try once more.");
    if (!request.response?.location) return end(request.response?.error ?? `That was refused (${request.status}).`);
    end("");
    location.assign(request.response.location);
  };
  [button.ariaDisabled, alert.textContent] = ["true", ""];
  request.send(form.enctype === "multipart/form-data" ? data : new URLSearchParams(data));
}

// What was typed outlives a reload and the Back button, for as long as the tab is open.
// A new visit starts with the usual settings, and keeps a pasted text only until it has had an answer.
function remember(form) {
  const fields = all("textarea, select:not([multiple]), [type=text], [type=number], [type=checkbox]", form);
  const property = (field) => (field.type === "checkbox" ? "checked" : "value");
  const fresh = form.enctype === "multipart/form-data" && performance.getEntriesByType("navigation")[0]?.type === "navigate";
  for (const field of fields) {
    if (fresh && (field.type !== "textarea" || answered(field))) sessionStorage.removeItem(key(field));
    const kept = JSON.parse(sessionStorage.getItem(key(field)));
    if (kept !== null) field[property(field)] = kept;
    if (kept) field.closest("details")?.setAttribute("open", "");
    field.addEventListener("input", () => {
      sessionStorage.removeItem(`answered ${key(field)}`);
      sessionStorage.removeItem(key(field)); // the new value may be too long to keep
      sessionStorage.setItem(key(field), JSON.stringify(field[property(field)]));
    });
  }
}

async function watch(card) {
  const [stage, bar] = [card.querySelector("output"), card.querySelector("progress")];
  for (;;) {
    try {
      const response = await fetch(card.dataset.watch), state = response.ok ? await response.json() : { ended: true };
      if (state.ended) return location.replace(location.href);
      stage.textContent = state.stage;
      if (state.done) [bar.max, bar.value] = [state.total, state.done];
      else bar.removeAttribute("value");
    } catch {
      stage.textContent = "Quillprint does not answer. Check that it still runs.";
      await new Promise((wake) => setTimeout(wake, 2000));
    }
  }
}

document.documentElement.classList.add("scripted");
for (const name of ["dragover", "drop"]) { // a file that misses its zone would replace the page
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
all(".drop").forEach(takeFiles);
all("form[method=post]").forEach((form) => form.querySelector("[role=alert]") && form.addEventListener("submit", send));
all("[data-watch]").forEach(watch);
all("[data-print]").forEach((button) => button.addEventListener("click", () => print()));
all("[data-sign-out]").forEach((form) => form.addEventListener("submit", () => sessionStorage.clear()));
all("form[data-remember]").forEach(remember);
for (const name of document.querySelector(".report") ? Object.keys(sessionStorage) : []) {
  if (name.endsWith("_text") && !name.startsWith("answered ")) sessionStorage.setItem(`answered ${name}`, "");
}
