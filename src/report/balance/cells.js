// The report's table: sorting, filtering, paging and download. Text only ever goes in as text.

/**
 * @typedef {object} Axis
 * @property {string} name
 * @property {string[]} labels Its values, as the designer wrote them.
 *
 * @typedef {object} Metric
 * @property {string} name
 * @property {"rate" | "number" | "miles"} unit
 * @property {number} width How many figures it has in a row: its value, then any interval.
 * @property {number} fromEnd Where they start in a line of the CSV file, in fields from its end.
 *
 * @typedef {[number[], (number | null)[][], string]} Row A position on each axis, each metric's figures, and a line of CSV.
 *
 * @typedef {object} Cells
 * @property {string} file The name to download it under.
 * @property {boolean} isSample Whether the sweep has more situations than these.
 * @property {string} heading The CSV file's first line.
 * @property {Axis[]} axes
 * @property {Metric[]} metrics
 * @property {[number[], string][]} rows The figures are read from the lines.
 */

const PAGE = 20;
const ROWS_ON_PAPER = 200;
const COLUMNS_ON_PAPER = 11;
const large = new Intl.NumberFormat("en", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 3 });
const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Cells} */
const cells = JSON.parse(element("cells-data").textContent);
/** @type {Row[]} */
const all = cells.rows.map(([positions, text]) => [positions, figuresIn(text), text]);
const filters = [...element("cells-filters").querySelectorAll("select")];
const headings = [...element("cells").querySelectorAll("th")];
const previous = /** @type {HTMLButtonElement} */ (element("cells-previous"));
const next = /** @type {HTMLButtonElement} */ (element("cells-next"));

const noRows = cells.isSample ? "None of those situations is in this sample; cells.parquet has them" : "No row matches";

/** @type {{ column: number, sign: number } | undefined} */
let order;
let chosen = all;
let first = 0;

/**
 * Only the first fields of a line can hold a comma.
 * @param {string} text
 */
function figuresIn(text) {
  const fields = text.split(",");
  return cells.metrics.map(({ fromEnd, width }) => {
    const start = fields.length - fromEnd;
    return fields.slice(start, start + width).map((field) => (field ? Number(field) : null));
  });
}

/** @param {number} rate */
function oneIn(rate) {
  const odds = 1 / rate;
  if (odds >= 1e15) return odds.toExponential(1).replace("+", "");
  return (odds < 1e6 ? whole : large).format(odds);
}

/**
 * @param {number | null} value
 * @param {Metric} metric
 */
function show(value, metric) {
  if (value === null) return "–";
  if (metric.unit !== "rate") {
    return (Math.abs(value) < 100 ? figure : whole).format(value) + (metric.unit === "miles" ? " mi" : "");
  }
  // A sum of exact chances may fall a rounding short of 1.
  if (value === 0 || value > 1 - 1e-14) return `${Math.round(value) * 100}%`;
  // Rare is told from rarer, as in the rest of the report.
  const rest = Math.min(value, 1 - value);
  if (rest < 1e-5) return `${value < 0.5 ? "" : "all but "}1 in ${oneIn(rest)}`;
  return `${(value * 100).toFixed(rest < 0.000995 ? 1 - Math.floor(Math.log10(rest * 100)) : 1)}%`;
}

/**
 * A rate that no contest gave, or every one, is shown by its bound, rounded outwards to one digit.
 * @param {number | null} value
 * @param {number | null} low
 * @param {number | null} high
 */
function bound(value, low, high) {
  if (low === null || high === null || high - low < 1e-9 || (value !== 0 && value !== 1)) return undefined;
  const percent = (high - low) * 100;
  const digits = Math.min(6, Math.max(0, -Math.floor(Math.log10(percent))));
  const reach = Math.ceil(percent * 10 ** digits) / 10 ** digits;
  return value === 0 ? `<${reach.toFixed(digits)}%` : `>${(100 - reach).toFixed(digits)}%`;
}

/** @param {Row} row */
function line([positions, figures]) {
  const tr = document.createElement("tr");
  cells.axes.forEach((axis, index) => {
    Object.assign(tr.insertCell(), { className: "words", textContent: axis.labels[positions[index]] });
  });
  cells.metrics.forEach((metric, index) => {
    const [value, low = null, high = null] = figures[index];
    const td = tr.insertCell();
    td.textContent = (metric.unit === "rate" && bound(value, low, high)) || show(value, metric);
    if (low !== high) td.title = `95% interval: ${show(low, metric)} to ${show(high, metric)}`;
    if (value !== null && low === null && metric.width > 1) {
      Object.assign(td, { className: "faint", title: "Rests on too few rare events to have an interval" });
      td.prepend("~");
    }
  });
  return tr;
}

function draw() {
  const rows = chosen.slice(first, first + PAGE);
  element("cells-rows").replaceChildren(...rows.map(line));
  const [from, to, of] = [first + 1, first + rows.length, chosen.length].map((n) => n.toLocaleString("en"));
  element("cells-count").textContent = rows.length ? `Rows ${from} to ${to} of ${of}` : noRows;
  previous.disabled = first === 0;
  next.disabled = first + PAGE >= chosen.length;
}

/** Paper cannot scroll or turn pages, so it gets the chosen rows in as many tables as their columns take. */
function drawForPaper() {
  const axes = cells.axes.length;
  const lines = chosen.slice(0, ROWS_ON_PAPER).map(line);
  const room = Math.max(2, COLUMNS_ON_PAPER - 2 * axes);
  const each = Math.ceil(cells.metrics.length / Math.ceil(cells.metrics.length / room));
  const paper = element("cells-paper");
  paper.replaceChildren();
  for (let start = axes; start < headings.length; start += each) {
    const table = Object.assign(document.createElement("table"), { className: "figures full" });
    /** @param {Element[]} entries */
    const part = (entries) => [...entries.slice(0, axes), ...entries.slice(start, start + each)];
    const top = table.createTHead().insertRow();
    for (const { className, textContent } of part(headings)) {
      top.append(Object.assign(document.createElement("th"), { className, textContent }));
    }
    const body = table.createTBody();
    for (const tr of lines) body.insertRow().append(...part([...tr.cells]).map((td) => td.cloneNode(true)));
    paper.append(table);
  }
  const [shown, matching, of] = [lines.length, chosen.length, all.length].map((n) => n.toLocaleString("en"));
  const notes = [
    chosen.length < all.length ? `The filters leave ${matching} of ${of} rows.` : "",
    lines.length < chosen.length ? `These are the first ${shown} of ${matching} rows; oddsmith table prints them all.` : "",
  ];
  paper.prepend(Object.assign(document.createElement("p"), { className: "note", textContent: notes.join(" ") }));
}

/** Filters and sorts afresh. Rows with no value go last, whichever the direction. */
function choose() {
  const wanted = filters.filter((filter) => filter.value).map((f) => [Number(f.name), Number(f.value)]);
  chosen = all.filter(([positions]) => wanted.every(([axis, at]) => positions[axis] === at));
  if (order) {
    const { column, sign } = order;
    /** @param {Row} row */
    const key = ([positions, figures]) =>
      sign * (positions[column] ?? figures[column - positions.length][0] ?? sign * Number.MAX_VALUE);
    chosen.sort((a, b) => key(a) - key(b));
  }
  first = 0;
  draw();
}

function download() {
  const text = [cells.heading, ...chosen.map((row) => row[2]), ""].join("\n");
  // As in every CSV file of Oddsmith's, only text beyond ASCII has a byte-order mark.
  const file = new Blob([/\P{ASCII}/u.test(text) ? "\ufeff" : "", text], { type: "text/csv" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
  link.download = cells.file;
  link.click();
}

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    order = { column, sign: order?.column === column ? -order.sign : 1 };
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    choose();
  });
});
for (const filter of filters) filter.addEventListener("change", choose);
for (const button of [previous, next]) {
  button.addEventListener("click", () => {
    first += button === next ? PAGE : -PAGE;
    draw();
  });
}
element("cells-download").addEventListener("click", download);
// A browser that comes back to the page restores the filters after this script has run, and tells no one.
addEventListener("pageshow", () => setTimeout(choose));
addEventListener("beforeprint", drawForPaper);
matchMedia("print").addEventListener("change", drawForPaper);
choose();
