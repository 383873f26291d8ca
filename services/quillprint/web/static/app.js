// Every page works without this script. It adds dropping, progress, and forms that lose nothing.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const chosen = new Map(); // for each drop zone, its [path, file] pairs
const placeOf = (form) => form.dataset.remember ?? (form.enctype === "multipart/form-data" ? location.pathname : form.action);
const key = (field) => `${placeOf(field.form)} ${field.name}`; // in the session's storage
const answered = (field) => sessionStorage.getItem(`answered ${key(field)}`) !== null;

async function filesBelow(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader(), found = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) found.push(...(await filesBelow(child)));
  }
  return found;
}

function takeFiles(zone, brought = []) {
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
  hold(brought);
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
    if ("signOut" in form.dataset && (request.status === 401 || request.response?.location === "/")) {
      sessionStorage.clear();
      return location.assign("/");
    }
    if (request.status === 401) return end("You are signed out. Sign in again in another tab, then try once more.");
    if (!request.response?.location) return end(request.response?.error ?? `That was refused (${request.status}).`);
    end("");
    if (form.enctype !== "multipart/form-data") all("textarea", form).forEach((box) => sessionStorage.removeItem(key(box)));
    location.assign(request.response.location);
  };
  [button.ariaDisabled, alert.textContent] = ["true", ""];
  request.send(form.enctype === "multipart/form-data" ? data : new URLSearchParams(data));
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  return field.multiple ? [...field.selectedOptions].map((option) => option.value) : field.value;
}

function restore(field, kept) {
  if (field.type === "checkbox") field.checked = kept;
  else if (field.type === "radio") field.checked = field.value === kept;
  else if (field.multiple) for (const option of field.options) option.selected = kept.includes(option.value);
  else if (!field.options || [...field.options].some((option) => option.value === kept)) field.value = kept;
}

// What was typed outlives a reload and the Back button, for as long as the tab is open. A link that leads back to
// the form keeps it too, but for a pasted text that has had its answer. Any other visit starts with the usual
// settings, and keeps only an unanswered text, an unsent note, and the corrections to an upload.
function remember(form, arrival) {
  for (const name of "corrections" in form.dataset ? [] : Object.keys(sessionStorage)) {
    const isText = /[ _]text$/.test(name), isAnswered = sessionStorage.getItem(`answered ${name}`) !== null;
    const isStale = isText ? arrival !== "history" && isAnswered : arrival === "new";
    if (isStale && name.replace(/ \S*$/, "") === placeOf(form)) sessionStorage.removeItem(name);
  }
  for (const field of all("textarea, select, [type=text], [type=number], [type=checkbox], [type=radio]", form)) {
    const kept = JSON.parse(sessionStorage.getItem(key(field)));
    if (kept !== null) restore(field, kept);
    if (kept === true || kept?.length) field.closest("details")?.setAttribute("open", "");
    field.addEventListener("input", () => {
      sessionStorage.removeItem(`answered ${key(field)}`);
      sessionStorage.removeItem(key(field)); // the new value may be too long to keep
      sessionStorage.setItem(key(field), JSON.stringify(valueOf(field)));
    });
  }
}

// Follows a link to the same form for another corpus, question or assignment. No new page could be given the files.
async function changeInPlace(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { href } = event.currentTarget, response = await fetch(href).catch(() => null);
  if (!response?.ok) return location.assign(href);
  const main = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  const files = new Map(all(".drop").map((zone) => [zone.dataset.name, chosen.get(zone)]));
  const texts = all("main textarea").map((box) => [box.name, box.value]);
  const labels = document.querySelector("main [name=labels]"), address = new URL(href);
  chosen.clear();
  document.querySelector("main").replaceWith(main);
  history.replaceState(null, "", href);
  for (const field of all("[name]", main)) if (address.searchParams.has(field.name)) sessionStorage.removeItem(key(field));
  prepare(main, "history", files);
  for (const [name, text] of texts) all(`[name=${name}]`, main).forEach((box) => (box.value = text));
  if (labels?.files.length) {
    main.querySelector("[name=labels]")?.replaceWith(labels);
    labels.closest("details").open = true;
  }
  main.querySelector(".tabs [aria-current], .choice a")?.focus({ preventScroll: true });
}

function prepare(part, arrival, files = new Map()) {
  all(".drop", part).forEach((zone) => takeFiles(zone, files.get(zone.dataset.name)));
  all("[data-in-place]", part).forEach((link) => link.addEventListener("click", changeInPlace));
  for (const form of all("form[method=post]", part)) {
    if (form.querySelector("[role=alert]")) form.addEventListener("submit", send);
    remember(form, arrival);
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
const byLink = performance.getEntriesByType("navigation")[0]?.type === "navigate";
prepare(document.body, !byLink ? "history" : location.hash === "#again" ? "again" : "new");
all("[data-watch]").forEach(watch);
all("[data-print]").forEach((button) => button.addEventListener("click", () => print()));
for (const name of document.querySelector(".report") ? Object.keys(sessionStorage) : []) {
  if (name.endsWith("_text") && !name.startsWith("answered ")) sessionStorage.setItem(`answered ${name}`, "");
}
