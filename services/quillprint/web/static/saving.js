// Gives every table of a page a button that saves it as CSV, and every chart one that saves it as SVG.
// A template needs nothing but a <table> or an <svg>. A cell of class "number" is saved as a number where it is one,
// and a picture that is aria-hidden is taken for decoration.

const NUMBER = /^[-+−]?\d[\d,]*(\.\d+)?%?$/;
const STARTS_FORMULA = /^[=+\-@＝＋－＠]/; // as in report/formats.py
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const STYLES = `color fill fill-opacity stroke stroke-opacity stroke-width stroke-dasharray stroke-linecap stroke-linejoin
  paint-order visibility font-family font-size font-style font-weight font-variant-numeric letter-spacing direction
  text-anchor text-decoration-line text-underline-offset text-transform dominant-baseline`.split(/\s+/);

function wordsIn(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches("button, svg, style, [hidden], [type=hidden]")) return "";
  if (node.matches("[type=checkbox], [type=radio]")) return node.checked ? " [x] " : " [ ] ";
  if (node.matches("input, select, textarea")) return ` ${node.value} `;
  const words = [...node.childNodes].map(wordsIn).join("");
  return getComputedStyle(node).display === "inline" && !node.matches("br") ? words : ` ${words} `;
}

const textOf = (element) => wordsIn(element).replace(/[\s\0-\x1f]+/g, " ").trim();

function field(cell) {
  const text = textOf(cell);
  if (cell.matches(".number") && NUMBER.test(text)) return text.replace("−", "-").replace(/[+,]/g, "");
  return text && `"${STARTS_FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function csvOf(table) {
  const rows = [...table.rows], lines = rows.map(() => []);
  rows.forEach((row, at) => {
    let column = 0;
    for (const cell of row.cells) {
      while (column in lines[at]) column++;
      const fields = [field(cell), ...Array(cell.colSpan - 1).fill("")];
      for (const line of lines.slice(at, at + cell.rowSpan)) fields.forEach((value, step) => (line[column + step] = value));
    }
  });
  const columns = [...new Set(lines.flatMap((line) => [...line.keys()]))];
  const used = columns.filter((column) => lines.some((line) => line[column])); // not one that only holds bars
  return "\ufeff" + lines.map((line) => used.map((column) => line[column]).join(",") + "\r\n").join(""); // Excel needs the mark
}

// The file has none of the page's style sheets, so each element takes along what it does not inherit.
function svgOf(chart) {
  const copy = chart.cloneNode(true), copies = [copy, ...copy.querySelectorAll("*")];
  [chart, ...chart.querySelectorAll("*")].forEach((element, at) => {
    const own = getComputedStyle(element), outer = getComputedStyle(element.parentElement);
    for (const name of STYLES) {
      const value = own.getPropertyValue(name);
      if (!at || element.hasAttribute(name) || value !== outer.getPropertyValue(name)) copies[at].style.setProperty(name, value);
    }
    if (own.opacity !== "1") copies[at].style.opacity = own.opacity;
    if (own.display === "none" && element instanceof SVGGraphicsElement) copies[at].style.display = "none";
    copies[at].removeAttribute("nonce");
  });
  if (!copy.hasAttribute("width")) {
    const { width, height } = chart.hasAttribute("viewBox") ? chart.viewBox.baseVal : chart.getBoundingClientRect();
    for (const [name, value] of Object.entries({ width, height })) copy.setAttribute(name, value);
  }
  copy.style.backgroundColor = "white";
  return new XMLSerializer().serializeToString(copy).replace(NOT_IN_XML, "\ufffd");
}

function offer(element, titles, { noun, extension, type, content }) {
  const [line, button] = ["p", "button"].map((tag) => document.createElement(tag));
  const caption = `Save the ${noun} as ${extension.toUpperCase()}`;
  const words = titles.map((title) => title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-").slice(0, 60));
  Object.assign(button, { type: "button", className: "link", textContent: caption, ariaLabel: `${caption}: ${titles.at(-1)}` });
  button.addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([content(element)], { type }));
    const download = `${[...new Set(words.filter(Boolean))].join("-") || noun}.${extension}`;
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  line.className = "saving";
  line.append(button);
  (element.closest("figure, .wide") ?? element).after(line); // outside any box that scrolls
}

const TABLE = { noun: "table", extension: "csv", type: "text/csv", content: csvOf };
const CHART = { noun: "chart", extension: "svg", type: "image/svg+xml", content: svgOf };
let headings = []; // those above the element, by level, which name its file
for (const element of document.querySelectorAll("main :is(h1, h2, h3, table, svg:not([aria-hidden=true], svg *))")) {
  if (element.matches("table, svg")) offer(element, headings.filter(Boolean), element.matches("svg") ? CHART : TABLE);
  else headings = Object.assign(headings.slice(0, element.tagName[1]), { [element.tagName[1]]: textOf(element) });
}
