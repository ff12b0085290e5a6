// Draws the report from the JSON in the page. Text from the input is only ever set as text.
// The curve has a point for each pixel, and the list a row for each that shows, so neither
// slows down with the number of buffers.
"use strict";

const LONGEST_NAME = 32;
const NOTES = {
  "upper-bound": "The peak is a bound: a run may hold less than the worst path does.",
  "unknown-size": "Some sizes are not fixed, and the curve leaves them out. --assume-size=N bounds them.",
  grows: "A loop may leave buffers behind, and one iteration is counted. --assume-trips=N bounds it.",
  recursive: "One level of a recursion is counted.",
  concurrent: "One thread of each parallel region or task is counted.",
  assumed: "The figures rest on the sizes and trips that were assumed.",
  "frees-ignored": "A function has too many paths to follow, so some of its frees are ignored.",
  "frees-trusted": "Frees under flags that are kept in memory are trusted to leak nothing.",
  undeclared: "Buffers from ops with no declared effects come on top. See --load-dialect.",
  isolated: "Buffers inside isolated ops that are not functions come on top.",
};
const OMITS = ["grows", "recursive", "concurrent", "undeclared", "isolated"];
const KINDS = {
  result: "a result",
  call: "the callee's peak",
  left: "left behind by the callee",
  given: "an arena from outside",
  merge: "the largest buffer that this merge may hold",
};

const $ = (id) => document.getElementById(id);
const report = JSON.parse($("data").textContent);
const versions = report.compare ? [report, report.compare] : [report];

// `from` and `to` are the steps in view, with `to` left out. The step is always in view, and the
// chosen buffer is always alive at the step and among the rows. `callers` is the way back.
const view = { usage: null, other: null, from: 0, to: 1, step: 0, rows: [], chosen: null, callers: [] };

// Elements and words

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function fill(select, labels, chosen) {
  select.replaceChildren();
  labels.forEach((label) => add(select, "option", {}, label));
  select.selectedIndex = Math.max(chosen, 0);
  select.parentElement.hidden = labels.length < 2 && select.id !== "function";
}

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const count = (number) => number.toLocaleString("en-US");
const omits = (item) => (item.caveats ?? []).some((caveat) => OMITS.includes(caveat));
const isUnsized = (item) => (item.caveats ?? []).includes("unknown-size");
const isOpen = (item) => omits(item) || isUnsized(item);
const stepCount = (usage) => Math.max(usage.steps.held.length, 1);

const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const pixels = (name) => parseFloat(getComputedStyle(document.body).getPropertyValue(name));
const placeOf = (frame) => `${frame.file}:${frame.line}:${frame.column}`;

// Two decimals, as the terminal's printf gives them: an exact tie, an odd eighth, goes to even.
const decimals = (number) => ((number * 8) % 2 === 1 ? Math.round(number * 50) / 50 : number).toFixed(2);

function size(bytes, open = false) {
  if (bytes === null || (open && !bytes)) return "unknown";
  let unit = 0;
  for (; bytes >= 1024; unit++) bytes /= 1024;
  const name = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"][unit];
  return `${Number(decimals(bytes))} ${name}${open ? " + ?" : ""}`;
}

// Drops the middle of a long name, whose end tells the most.
function shorten(name) {
  const letters = [...name];
  if (letters.length <= LONGEST_NAME) return name;
  return `${letters.slice(0, 10).join("")}…${letters.slice(11 - LONGEST_NAME).join("")}`;
}

// A version goes by its file's name, with the last folder in which the two paths differ if need be.
function nameOf(version) {
  const paths = versions.map((each) => each.file.split("/").reverse());
  const longer = paths[0].length < paths.at(-1).length ? paths[1] : paths[0];
  const differs = longer.findIndex((_, i) => paths[0][i] !== paths.at(-1)[i]);
  const folder = (parts) => `${shorten(parts[differs] ?? ".")}/${differs > 1 ? "…/" : ""}`;
  const names = paths.map((parts) => (differs > 0 ? folder(parts) : "") + shorten(parts[0]));
  const place = versions.indexOf(version);
  return names[0] === names[1] ? `${names[place]} (${place + 1})` : names[place];
}

// A formula takes the place of a number that leaves out sizes of the run.
function amount(item, bytes, formula) {
  if (!formula || !isUnsized(item)) return size(bytes, isOpen(item));
  if (/^\d+$/.test(formula)) return size(Number(formula), omits(item));
  return `${formula}${omits(item) ? " + ?" : ""} B`;
}

const sizeOf = (buffer) => amount(buffer, buffer.bytes, buffer.formula);

function peakOf(usage) {
  const bound = usage.caveats.includes("upper-bound") && (usage.peak || usage.peak_formula);
  return (bound ? "≤ " : "") + amount(usage, usage.peak, usage.peak_formula);
}

// Figures

function aboveLeast(usage) {
  if (usage.fixed || !usage.least || isOpen(usage)) return "each buffer only while in use";
  return `the peak is ${decimals(usage.peak / usage.least)} times this`;
}

function drawFigures() {
  const { usage, other } = view;
  const bytes = isOpen(usage) ? "no fixed number of bytes" : plural(usage.peak, "byte");
  const figures = [
    ["Peak", peakOf, bytes],
    ["Least possible", (u) => (u.fixed ? "–" : amount(u, u.least, u.least_formula)), aboveLeast(usage)],
    ["Allocations", (u) => count(u.allocations), "ops, with callees'"],
    ["Copies", (u) => count(u.copies), "ops, with callees'"],
  ];
  $("figures").replaceChildren();
  for (const [title, figure, remark] of figures) {
    const card = add($("figures"), "div");
    add(card, "dt", {}, title);
    const value = add(card, "dd", {}, figure(usage));
    add(value, "small", {}, remark);
    if (other) add(value, "small", { class: "other" }, `other version: ${figure(other)}`);
  }
  $("notes").replaceChildren();
  usage.caveats.forEach((caveat) => add($("notes"), "li", {}, NOTES[caveat]));
  if (usage.buffers.some((buffer) => buffer.kind === "given"))
    add($("notes"), "li", {}, "An arena comes from outside this function, and counts where it is allocated.");
}

// Comparing

// Maps each product of run-time values in the peak to its coefficient, and "" to the fixed bytes.
// It is null if the peak leaves something out.
function termsOf(usage) {
  if (omits(usage) || (isUnsized(usage) && !usage.peak_formula)) return null;
  const formula = isUnsized(usage) ? usage.peak_formula : String(usage.peak);
  const terms = formula.replaceAll(" - ", " + -").split(" + ").map((term) => {
    const [, sign, digits, product] = /^(-?)(\d*)\*?(.*)$/.exec(term);
    return [product, Number(sign + (digits || 1))];
  });
  return new Map(terms);
}

// One peak is lower than another only if none of its coefficients is higher.
function verdict(sides) {
  const [ours, theirs] = sides.map((side) => termsOf(side.usage));
  const unclear = "the figures do not tell which is lower";
  if (!ours || !theirs) return unclear;
  // A value such as %3 is numbered anew in each version.
  if ([...ours.keys()].some((product) => /%\d/.test(product) && theirs.has(product))) return unclear;
  const gaps = [...new Set([...ours.keys(), ...theirs.keys()])]
    .map((product) => ({ product, gap: (ours.get(product) ?? 0) - (theirs.get(product) ?? 0) }))
    .filter(({ gap }) => gap);
  const isBound = sides.some((side) => side.usage.caveats.includes("upper-bound"));
  if (!gaps.length) return `the ${isBound ? "bounds" : "peaks"} are equal`;
  if (gaps.some(({ gap }) => gap > 0 !== gaps[0].gap > 0)) return unclear;
  const [lower, higher] = gaps[0].gap < 0 ? sides : [sides[1], sides[0]];
  const lead = `${isBound ? "the bound of " : ""}${lower.name} is lower by`;
  if (gaps.some(({ product }) => product)) {
    const terms = gaps.map(({ product, gap }) => `${Math.abs(gap)}${product && "*"}${product}`);
    return `${lead} ${terms.join(" + ")} B`;
  }
  const saved = Math.abs(gaps[0].gap);
  if (isUnsized(higher.usage)) return `${lead} ${size(saved)}`;
  const percent = (100 * saved) / higher.usage.peak;
  const share = percent < 0.1 ? "under 0.1" : percent < 100 ? Math.min(Number(percent.toFixed(1)), 99.9) : 100;
  return `${lead} ${size(saved)} (${share}%)`;
}

// Every memory gets a line, since one that shrinks may have only moved its buffers to another.
function drawComparison(pairs) {
  $("comparison").replaceChildren();
  const names = [currentVersion(), otherThan(currentVersion())].map((each) => each && nameOf(each));
  for (const pair of report.compare ? pairs : []) {
    const sides = pair.map((usage, i) => ({ usage, name: names[i] }));
    const peaks = sides.map(({ usage, name }) => `${usage.absent ? "none" : peakOf(usage)} in ${name}`);
    const line = add($("comparison"), "li");
    add(line, "span", { class: pair[0] === view.usage ? "current" : "" }, `${pair[0].memory}: ${verdict(sides)}. `);
    add(line, "span", { class: "quiet" }, `${peaks.join(", ")}.`);
  }
}

// Charts

function axes(svg) {
  const left = pixels("--gutter");
  const width = Math.max($("list").clientWidth - left, 1);
  const x = (step) => left + clamp((step - view.from) / (view.to - view.from), 0, 1) * width;
  return { left, width, x, bottom: svg.clientHeight - 20 };
}

// Each number stands under the middle of its step, with room for the longest.
function drawLineAxis(svg, chart) {
  const lines = view.usage.steps.line;
  const room = 7 * String(lines.reduce((a, b) => Math.max(a, b), 0)).length + 26;
  const stride = Math.ceil(((view.to - view.from) * room) / chart.width);
  const y = chart.bottom + 16;
  add(svg, "text", { x: chart.left - 22, y, "text-anchor": "end" }, "line");
  for (let step = view.from; step < Math.min(view.to, lines.length); step += stride) {
    const x = chart.x(step + 0.5);
    if (x > chart.left + chart.width - room / 2 + 13) break;
    add(svg, "line", { class: "tick", x1: x, x2: x, y1: chart.bottom, y2: chart.bottom + 4 });
    add(svg, "text", { x, y, "text-anchor": "middle" }, lines[step]);
  }
}

// Clears the chart, rules it, and returns its axes.
function startChart(svg, most) {
  const chart = axes(svg);
  const { left, width, bottom } = chart;
  chart.y = (bytes) => bottom - (bytes / (most || 1)) * (bottom - 10);
  svg.replaceChildren();
  const gap = 2 ** Math.max(Math.ceil(Math.log2(most / 5)), 0);
  for (let bytes = 0; bytes <= most; bytes += gap) {
    const y = chart.y(bytes);
    add(svg, "line", { class: "grid", x1: left, x2: left + width, y1: y, y2: y });
    add(svg, "text", { x: left - 6, y: y + 4, "text-anchor": "end" }, size(bytes));
  }
  drawLineAxis(svg, chart);
  return chart;
}

// A staircase with the largest value in each pixel. Another version is stretched to this one.
function staircase(chart, values) {
  const scale = values.length / stepCount(view.usage);
  const end = Math.min(Math.ceil(view.to * scale), values.length);
  const stride = Math.ceil(((view.to - view.from) * scale) / chart.width);
  let path = "";
  for (let step = Math.floor(view.from * scale); step < end; step += stride) {
    const most = values.slice(step, step + stride).reduce((a, b) => Math.max(a, b));
    path += path ? "V" : `M${chart.left} `;
    path += `${chart.y(most).toFixed(1)}H${chart.x((step + stride) / scale).toFixed(1)}`;
  }
  return path;
}

const inView = (first, last = first) => last >= view.from && first < view.to;

function drawCursor(svg, chart) {
  const x = chart.x(view.step + 0.5);
  if (inView(view.step)) add(svg, "line", { class: "cursor", x1: x, x2: x, y1: 4, y2: chart.bottom });
}

function drawCurve() {
  const { usage, other, step } = view;
  const svg = $("curve");
  const chart = startChart(svg, Math.max(usage.peak, usage.least, other?.peak ?? 0));
  const floor = `V${chart.bottom}H${chart.left}`;
  const area = (values) => (values.length ? staircase(chart, values) + floor : "");
  add(svg, "path", { class: "held", d: area(usage.steps.held) });
  add(svg, "path", { class: "used", d: area(usage.steps.needed) });
  if (other) add(svg, "path", { class: "other", d: staircase(chart, other.steps.held) });
  if (isOpen(usage) && !usage.peak && !usage.least && !other?.peak) {
    const at = { x: chart.left + chart.width / 2, y: 24, "text-anchor": "middle" };
    add(svg, "text", at, "No bytes of fixed size to draw");
  }
  if (inView(usage.sure_peak_step)) {
    const at = { cx: chart.x(usage.sure_peak_step + 0.5), cy: chart.y(usage.peak) };
    add(svg, "circle", { class: "peak", r: 4, ...at });
  }
  drawCursor(svg, chart);
  svg.setAttribute("aria-valuemax", stepCount(usage));
  svg.setAttribute("aria-valuenow", step + 1);
  svg.setAttribute("aria-valuetext", describeStep(step));
}

function describeStep(step) {
  const { held, line, origin } = view.usage.steps;
  const nothing = view.usage.absent ? "This version does not use this memory." : "";
  if (!held.length) return ($("moment").textContent = nothing);
  const figure = (key) =>
    amount(view.usage, view.usage.steps[key][step], view.usage.steps[`${key}_formula`]?.[step]);
  const words =
    `Step ${count(step + 1)} of ${count(held.length)}, line ${line[step]}` +
    `${step === view.usage.sure_peak_step ? " (the peak)" : ""}: ` +
    `${figure("held")} held, ${figure("needed")} in use` +
    (origin?.[step] ? ` · from ${shorten(placeOf(origin[step]))}` : "");
  return ($("moment").textContent = words);
}

const arenasOf = (usage) => [...new Set(usage.buffers.flatMap((buffer) => buffer.arena ?? []))];
const isPlaced = (tenant) => tenant.offset !== undefined && tenant.bytes !== null;

function drawTenant(svg, chart, tenant) {
  const x = chart.x(tenant.start);
  const y = chart.y(tenant.offset + tenant.bytes);
  const width = Math.max(chart.x(tenant.end + 1) - x, 1);
  const height = Math.max(chart.y(tenant.offset) - y, 1);
  const box = add(svg, "rect", { class: "tenant", x, y, width, height });
  box.classList.toggle("thin", width < 4 || height < 4);
  box.classList.toggle("chosen", tenant === view.chosen);
  box.buffer = tenant;
  if (height > 13 && width > 7 * tenant.name.length + 6)
    add(svg, "text", { class: "inside", x: x + 4, y: y + height / 2 + 4 }, tenant.name);
}

function drawArena() {
  const { buffers } = view.usage;
  const index = arenasOf(view.usage)[$("arena-choice").selectedIndex];
  $("arena-section").hidden = index === undefined;
  if (index === undefined) return;
  const tenants = buffers.filter((buffer) => buffer.arena === index);
  const placed = tenants.filter(isPlaced);
  const shown = placed.filter((tenant) => inView(tenant.start, tenant.end));
  const whole = shown.length === placed.length ? (buffers[index].bytes ?? 0) : 0;
  const top = shown.reduce((most, tenant) => Math.max(most, tenant.offset + tenant.bytes), whole);
  $("arena").style.display = placed.length ? "" : "none";
  const chart = startChart($("arena"), top);
  shown.forEach((tenant) => drawTenant($("arena"), chart, tenant));
  drawCursor($("arena"), chart);
  const unplaced = tenants.length - placed.length;
  $("arena-size").textContent =
    `${buffers[index].name}: ${plural(tenants.length, "tenant")} in ${sizeOf(buffers[index])}` +
    (unplaced ? `; ${count(unplaced)} with no fixed place or size ${unplaced === 1 ? "is" : "are"} not drawn` : "");
}

// Lifetimes

function idleBytes(buffer) {
  const used = buffer.first_use === undefined ? 0 : buffer.last_use - buffer.first_use + 1;
  return (buffer.end - buffer.start + 1 - used) * buffer.bytes;
}

const isAlive = (buffer, step) => buffer.start <= step && step <= buffer.end;

// A number is first taken for a line that makes a buffer, in the input or in the user's source, and
// then for one that frees it, or first or last uses it. Failing both, it is text like any other.
function findBuffers(wanted) {
  const { buffers, steps } = view.usage;
  const line = Number(/^(?:line\s*|:)?(\d+)$/.exec(wanted)?.[1]);
  const frames = (buffer) => buffer.origin ?? [];
  const tests = [
    (b) => [b, ...frames(b)].some((place) => place.line === line),
    (b) => [b.first_use, b.last_use, b.end].some((step) => steps.line[step] === line),
    (b) => [b.name, b.source, ...frames(b).map(placeOf)].join(" ").toLowerCase().includes(wanted),
  ];
  return buffers.filter(tests.find((test) => buffers.some(test)) ?? (() => false));
}

// What is found is listed even if it lies outside the steps in view.
function listRows() {
  const wanted = $("search").value.trim().toLowerCase();
  const { usage } = view;
  const isShown = {
    all: (buffer) => wanted || inView(buffer.start, buffer.end),
    step: (buffer) => isAlive(buffer, view.step),
    peak: (b) =>
      usage.sure_peak_step === usage.peak_step
        ? b.at_peak || ((b.kind === "tenant" || !b.bytes) && isAlive(b, usage.peak_step))
        : isAlive(b, usage.sure_peak_step),
  }[$("show").value];
  const order = {
    time: (a, b) => a.start - b.start,
    size: (a, b) => (b.bytes ?? 2 ** 60) - (a.bytes ?? 2 ** 60),
    idle: (a, b) => idleBytes(b) - idleBytes(a),
  }[$("order").value];
  view.rows = (wanted ? findBuffers(wanted) : usage.buffers).filter(isShown).sort(order);
  $("count").textContent = `${count(view.rows.length)} of ${count(view.usage.buffers.length)}`;
  $("rows").style.height = `${view.rows.length * pixels("--row")}px`;
}

function addBar(track, kind, first, last) {
  const percent = (step) => clamp((step - view.from) / (view.to - view.from), 0, 1) * 100;
  if (first === undefined || !inView(first, last)) return;
  const { style } = add(track, "i", { class: kind });
  style.left = `min(${percent(first)}%, 100% - 3px)`;
  if (kind !== "cursor") style.width = `${percent(last + 1) - percent(first)}%`;
}

function addRow(buffer, index) {
  const row = add($("rows"), "div", {
    id: `row-${index}`,
    class: "row",
    role: "option",
    "aria-selected": buffer === view.chosen,
    "aria-posinset": index + 1,
    "aria-setsize": view.rows.length,
  });
  row.style.top = `calc(${index} * var(--row))`;
  row.buffer = buffer;
  const label = add(row, "div", { class: "label" });
  add(label, "b", {}, buffer.name + (buffer.kind === "left" ? " leaves" : ""));
  add(label, "span", {}, sizeOf(buffer));
  const track = add(row, "div", { class: "track" });
  addBar(track, "held", buffer.start, buffer.end);
  addBar(track, "used", buffer.first_use, buffer.last_use);
  if (view.usage.function) addBar(track, "cursor", view.step + 0.5, view.step + 0.5);
  if (buffer === view.chosen) $("list").setAttribute("aria-activedescendant", row.id);
}

function drawRows() {
  const first = Math.max(Math.floor($("list").scrollTop / pixels("--row")) - 5, 0);
  $("rows").replaceChildren();
  $("list").removeAttribute("aria-activedescendant");
  view.rows.slice(first, first + 35).forEach((buffer, i) => addRow(buffer, first + i));
}

function describeBuffer(buffer) {
  const frames = buffer?.origin?.map(placeOf);
  $("origin").textContent = frames ? `From ${frames.join(", called from ")}` : "";
  if (!buffer) {
    $("detail").textContent = "Point at a buffer, click it or use the arrow keys to see its source.";
    $("source").textContent = "";
    return;
  }
  const { line } = view.usage.steps;
  const lines = (first, last) =>
    line[first] === line[last] ? `line ${line[first]}` : `lines ${line[first]}–${line[last]}`;
  const facts = [buffer.name, sizeOf(buffer), buffer.type, KINDS[buffer.kind]];
  if (buffer.kind === "tenant") {
    const offset = buffer.offset === undefined ? "a run-time offset" : `offset ${count(buffer.offset)}`;
    facts.push(`at ${offset} of ${view.usage.buffers[buffer.arena].name}`);
  } else if (view.usage.function) {
    facts.push(`held over ${lines(buffer.start, buffer.end)}`);
  }
  if (buffer.first_use !== undefined && view.usage.function)
    facts.push(`in use over ${lines(buffer.first_use, buffer.last_use)}`);
  if (buffer.at_peak > buffer.bytes) facts.push(`${size(buffer.at_peak)} in all at the peak`);
  if (buffer.callee !== undefined) facts.push("Enter or a double click opens it");
  $("detail").textContent = facts.filter(Boolean).join(" · ");
  $("source").textContent = `${buffer.line}:${buffer.column}  ${buffer.source}`;
}

// What is in view

function draw() {
  if (!view.usage) return;
  listRows();
  const index = view.rows.indexOf(view.chosen);
  if (index < 0 || !isAlive(view.chosen, view.step)) view.chosen = null;
  const [list, row] = [$("list"), pixels("--row")];
  if (view.chosen) list.scrollTop = clamp(list.scrollTop, (index + 1) * row - list.clientHeight, index * row);
  if (view.usage.function) drawCurve();
  drawArena();
  drawRows();
  describeBuffer(view.chosen);
}

// The step moves into the buffer's life, so zooming, which keeps the step in view, keeps both.
function choose(buffer) {
  view.chosen = buffer;
  if (buffer?.arena !== undefined) $("arena-choice").selectedIndex = arenasOf(view.usage).indexOf(buffer.arena);
  setStep(buffer ? clamp(view.step, buffer.start, buffer.end) : view.step);
}

function setWindow(from, length) {
  const steps = stepCount(view.usage);
  length = clamp(Math.round(length), Math.min(4, steps), steps);
  view.from = clamp(Math.round(from), 0, steps - length);
  view.to = view.from + length;
  draw();
}

function zoom(factor) {
  const length = Math.max((view.to - view.from) * factor, 4);
  setWindow(view.step + 0.5 - length / 2, length);
}

function setStep(step) {
  view.step = clamp(step, 0, stepCount(view.usage) - 1);
  if (inView(view.step)) draw();
  else zoom(1);
}

const currentVersion = () => versions[$("version").selectedIndex];
const otherThan = (version) => versions.find((each) => each !== version);
const functionsOf = (version) => [...new Set(version.usages.flatMap((usage) => usage.function ?? []))];
const usagesOf = (version, name) =>
  version.usages.filter((usage) => usage.function === name || usage.function === null);

// Stands in for a memory that only the other version uses.
function absence({ function: name, memory, fixed }) {
  const figures = { peak: 0, least: 0, allocations: 0, copies: 0, peak_step: 0 };
  const lists = { caveats: [], buffers: [], steps: { held: [], needed: [], line: [] } };
  return { function: name, memory, fixed, absent: true, ...figures, ...lists };
}

// A main function that has been renamed is compared with the other version's.
function counterpart(version, name) {
  const other = otherThan(version);
  const isRenamed =
    name === version.function && !functionsOf(other).includes(name) && !functionsOf(version).includes(other.function);
  return isRenamed ? other.function : name;
}

// Each memory that either version of the function uses, as this version's usage and the other's.
function pairsOf(version, name) {
  const ours = usagesOf(version, name).sort(
    (a, b) => !a.function - !b.function || a.fixed - b.fixed || b.peak - a.peak,
  );
  if (!report.compare) return ours.map((usage) => [usage]);
  const theirs = usagesOf(otherThan(version), counterpart(version, name));
  const among = (usages, { memory }) => usages.find((usage) => usage.memory === memory);
  return [
    ...ours.map((usage) => [usage, among(theirs, usage) ?? absence(usage)]),
    ...theirs.filter((usage) => !among(ours, usage)).map((usage) => [absence(usage), usage]),
  ];
}

// Shows a function's memory of this name or, failing that, its largest.
function open(name, memory) {
  const version = currentVersion();
  const owner = (report.compare && !functionsOf(version).length && otherThan(version)) || version;
  const names = functionsOf(owner);
  name = names.includes(name) ? name : (owner.function ?? names[0]);
  const pairs = pairsOf(version, name);
  const place = Math.max(pairs.findIndex(([usage]) => usage.memory === memory), 0);
  const [usage, other] = pairs[place] ?? [];
  $("file").textContent = nameOf(version);
  $("file").title = version.file;
  document.title = `Memory of ${version.file}`;
  fill($("function"), names, names.indexOf(name));
  fill($("memory"), pairs.map(([each]) => each.memory), place);
  $("nothing").hidden = Boolean(usage);
  document.querySelector("main").hidden = document.querySelector("footer").hidden = !usage;
  Object.assign(view, { usage, other });
  if (!usage) return;
  drawComparison(pairs);
  showUsage(usage);
}

// Where sizes that are not known decide the place of the peak, nothing names one.
function offerPeak(usage) {
  const isSure = usage.sure_peak_step !== undefined;
  $("to-peak").hidden = !isSure;
  $("show").querySelector("[value=peak]").disabled = !isSure;
  if (!isSure && $("show").value === "peak") $("show").value = "all";
  const call = usage.buffers.find(
    (b) => b.callee !== undefined && isAlive(b, usage.sure_peak_step) && (b.at_peak || isUnsized(b)),
  );
  $("inside").hidden = !call;
  $("inside").textContent = call ? `The peak is in ${call.name}: open it` : "";
  $("inside").onclick = () => openCallee(call);
}

function showUsage(usage) {
  const step = usage.sure_peak_step ?? usage.peak_step;
  Object.assign(view, { from: 0, to: stepCount(usage), step, chosen: null });
  $("other-key").hidden = !view.other;
  $("other-name").textContent = view.other ? `held in ${nameOf(otherThan(currentVersion()))}` : "";
  $("curve-section").hidden = !usage.function;
  $("back").hidden = !view.callers.length;
  $("back").textContent = view.callers.length ? `← Back to ${view.callers.at(-1).name}` : "";
  offerPeak(usage);
  $("order").value = usage.buffers.length > 100 || !usage.function ? "size" : "time";
  $("list").scrollTop = 0;
  fill($("arena-choice"), arenasOf(usage).map((index) => usage.buffers[index].name), 0);
  drawFigures();
  draw();
}

const FILTERS = ["search", "show", "order"];

function openCallee(buffer) {
  const callee = currentVersion().usages[buffer?.callee];
  if (!callee) return;
  const { usage, from, to, step, chosen } = view;
  const filters = FILTERS.map((id) => $(id).value);
  view.callers.push({ name: usage.function, memory: usage.memory, filters, state: { from, to, step, chosen } });
  $("search").value = "";
  open(callee.function, callee.memory);
}

function goBack() {
  const caller = view.callers.pop();
  if (!caller) return;
  open(caller.name, caller.memory);
  FILTERS.forEach((id, i) => ($(id).value = caller.filters[i]));
  Object.assign(view, caller.state);
  draw();
  $("list").focus({ preventScroll: true });
}

// Events

function stepAt(event) {
  const { left, width } = axes($("curve"));
  const share = (event.clientX - $("curve").getBoundingClientRect().left - left) / width;
  return clamp(Math.floor(view.from + share * (view.to - view.from)), view.from, view.to - 1);
}

function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}

function listenToCurve() {
  const curve = $("curve");
  const page = () => Math.ceil((view.to - view.from) / 10);
  curve.onpointerdown = (event) => {
    curve.setPointerCapture(event.pointerId);
    setStep(stepAt(event));
  };
  curve.onpointermove = (event) => (event.buttons ? setStep : describeStep)(stepAt(event));
  curve.onpointerleave = () => describeStep(view.step);
  onKeys(curve, {
    ArrowLeft: () => setStep(view.step - 1),
    ArrowRight: () => setStep(view.step + 1),
    PageUp: () => setStep(view.step - page()),
    PageDown: () => setStep(view.step + page()),
    Home: () => setStep(0),
    End: () => setStep(Infinity),
    "+": () => zoom(1 / 3),
    "=": () => zoom(1 / 3),
    "-": () => zoom(3),
  });
  $("zoom-in").onclick = () => zoom(1 / 3);
  $("zoom-out").onclick = () => zoom(3);
  $("zoom-all").onclick = () => setWindow(0, Infinity);
  $("to-peak").onclick = () => setStep(view.usage.sure_peak_step);
}

function listenToBuffers() {
  const bufferAt = (event) => event.target.closest(".row, .tenant")?.buffer;
  const move = (by) => () => {
    const index = clamp(view.rows.indexOf(view.chosen) + by, 0, view.rows.length - 1);
    choose(view.rows[index]);
    $("list").querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  };
  for (const element of [$("list"), $("arena")]) {
    // A row that scrolls under a resting pointer gets `pointerover`, and must not take the footer.
    element.onpointermove = (event) => describeBuffer(bufferAt(event) ?? view.chosen);
    element.onpointerleave = () => describeBuffer(view.chosen);
    element.onclick = (event) => (event.detail > 1 ? openCallee : choose)(bufferAt(event));
  }
  $("list").onscroll = drawRows;
  onKeys($("list"), {
    ArrowUp: move(-1),
    ArrowDown: move(1),
    PageUp: move(-20),
    PageDown: move(20),
    Home: move(-Infinity),
    End: move(Infinity),
    Enter: () => openCallee(view.chosen),
    Backspace: goBack,
    Escape: () => choose(null),
  });
  onKeys($("search"), {
    Enter: () => {
      $("list").focus();
      move(view.chosen ? 0 : 1)();
    },
  });
  $("back").onclick = goBack;
}

function start() {
  const chosen = (id) => $(id).selectedOptions[0]?.textContent;
  fill($("version"), versions.map(nameOf), 0);
  for (const id of ["version", "function", "memory"]) {
    $(id).onchange = () => {
      if (id !== "memory") view.callers = [];
      open(chosen("function"), chosen("memory"));
    };
  }
  for (const id of [...FILTERS, "arena-choice"]) $(id).oninput = draw;
  window.onresize = draw;
  listenToCurve();
  listenToBuffers();
  open(report.function);
}

start();
