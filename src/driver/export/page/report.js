// Draws the report from the JSON in the page. Text from the input is only ever set as text.
// The curve has a point for each pixel, and the list a row for each that shows, so neither
// slows down with the number of buffers.
"use strict";

const ROW = 22;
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

// `from` and `to` are the steps in view, with `to` left out.
const view = { usage: null, other: null, from: 0, to: 1, step: 0, rows: [], chosen: null };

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

function size(bytes, open = false) {
  if (bytes === null || (open && !bytes)) return "unknown";
  let unit = 0;
  for (; bytes >= 1024; unit++) bytes /= 1024;
  const name = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"][unit];
  return `${Number(bytes.toFixed(bytes < 100 ? 2 : 1))} ${name}${open ? " + ?" : ""}`;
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
  return `the peak is ${(usage.peak / usage.least).toFixed(2)} times this`;
}

function drawFigures() {
  const { usage, other } = view;
  const bytes = isOpen(usage) ? "no fixed number of bytes" : `${count(usage.peak)} bytes`;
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
}

// Charts

function axes(svg) {
  const gutter = parseFloat(getComputedStyle(svg).getPropertyValue("--gutter"));
  const left = svg.clientWidth < 600 ? 62 : gutter;
  const width = Math.max($("list").clientWidth - left, 1);
  const x = (step) => left + clamp((step - view.from) / (view.to - view.from), 0, 1) * width;
  return { left, width, x, bottom: svg.clientHeight - 20 };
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
    add(svg, "text", { x: left - 8, y: y + 4, "text-anchor": "end" }, size(bytes));
  }
  const stride = Math.ceil(((view.to - view.from) * 110) / width);
  for (let step = view.from; step < view.to && chart.x(step) < left + width - 60; step += stride) {
    const line = view.usage.steps.line[step];
    if (line) add(svg, "text", { x: chart.x(step), y: bottom + 15 }, `line ${line}`);
  }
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
  const chart = startChart(svg, Math.max(usage.peak, other?.peak ?? 0));
  const floor = `V${chart.bottom}H${chart.left}`;
  const area = (values) => (values.length ? staircase(chart, values) + floor : "");
  add(svg, "path", { class: "held", d: area(usage.steps.held) });
  add(svg, "path", { class: "used", d: area(usage.steps.needed) });
  if (other) add(svg, "path", { class: "other", d: staircase(chart, other.steps.held) });
  if (inView(usage.peak_step)) {
    const at = { cx: chart.x(usage.peak_step + 0.5), cy: chart.y(usage.peak) };
    add(svg, "circle", { class: "peak", r: 4, ...at });
  }
  drawCursor(svg, chart);
  svg.setAttribute("aria-valuemax", stepCount(usage));
  svg.setAttribute("aria-valuenow", step + 1);
  svg.setAttribute("aria-valuetext", describeStep(step));
}

function describeStep(step) {
  const { held, line } = view.usage.steps;
  const figure = (key) =>
    amount(view.usage, view.usage.steps[key][step], view.usage.steps[`${key}_formula`]?.[step]);
  const words =
    `Step ${count(step + 1)} of ${count(held.length)}, line ${line[step]}` +
    `${step === view.usage.peak_step ? " (the peak)" : ""}: ` +
    `${figure("held")} held, ${figure("needed")} in use`;
  return ($("moment").textContent = held.length ? words : "");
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
  const chart = startChart($("arena"), top);
  shown.forEach((tenant) => drawTenant($("arena"), chart, tenant));
  drawCursor($("arena"), chart);
  const unplaced = tenants.length - placed.length;
  $("arena-size").textContent =
    `${buffers[index].name}: ${count(tenants.length)} tenants in ${sizeOf(buffers[index])}` +
    (unplaced ? `; ${count(unplaced)} of unknown place are not drawn` : "");
}

// Lifetimes

function idleBytes(buffer) {
  const used = buffer.first_use === undefined ? 0 : buffer.last_use - buffer.first_use + 1;
  return (buffer.end - buffer.start + 1 - used) * buffer.bytes;
}

function listRows() {
  const wanted = $("search").value.toLowerCase();
  const isAlive = (buffer, step) => buffer.start <= step && step <= buffer.end;
  const isShown = {
    all: (buffer) => inView(buffer.start, buffer.end),
    step: (buffer) => isAlive(buffer, view.step),
    peak: (b) => b.at_peak || ((b.kind === "tenant" || !b.bytes) && isAlive(b, view.usage.peak_step)),
  }[$("show").value];
  const order = {
    time: (a, b) => a.start - b.start,
    size: (a, b) => (b.bytes ?? 2 ** 60) - (a.bytes ?? 2 ** 60),
    idle: (a, b) => idleBytes(b) - idleBytes(a),
  }[$("order").value];
  const matches = (buffer) => `${buffer.name} ${buffer.source}`.toLowerCase().includes(wanted);
  view.rows = view.usage.buffers.filter((buffer) => isShown(buffer) && matches(buffer)).sort(order);
  $("count").textContent = `${count(view.rows.length)} of ${count(view.usage.buffers.length)}`;
  $("rows").style.height = `${view.rows.length * ROW}px`;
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
  row.style.top = `${index * ROW}px`;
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
  const first = Math.max(Math.floor($("list").scrollTop / ROW) - 5, 0);
  $("rows").replaceChildren();
  $("list").removeAttribute("aria-activedescendant");
  view.rows.slice(first, first + 35).forEach((buffer, i) => addRow(buffer, first + i));
}

function describeBuffer(buffer) {
  if (!buffer) {
    $("detail").textContent = "Point at a buffer, click it or use the arrow keys to see its source.";
    $("source").textContent = "";
    return;
  }
  const { line } = view.usage.steps;
  const lines = (first, last) => `lines ${line[first]}–${line[last]}`;
  const facts = [buffer.name, sizeOf(buffer), buffer.type, KINDS[buffer.kind]];
  if (buffer.kind === "tenant") {
    const offset = buffer.offset === undefined ? "an unknown offset" : `offset ${count(buffer.offset)}`;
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
  if (view.usage.function) drawCurve();
  drawArena();
  drawRows();
}

function choose(buffer) {
  view.chosen = buffer;
  const top = view.rows.indexOf(buffer) * ROW;
  const list = $("list");
  if (top >= 0) list.scrollTop = clamp(list.scrollTop, top + ROW - list.clientHeight, top);
  drawArena();
  drawRows();
  describeBuffer(buffer);
}

function setWindow(from, length) {
  const steps = stepCount(view.usage);
  length = clamp(Math.round(length), Math.min(4, steps), steps);
  view.from = clamp(Math.round(from), 0, steps - length);
  view.to = view.from + length;
  draw();
}

function zoom(factor) {
  const length = (view.to - view.from) * factor;
  setWindow(view.step - length / 2, length);
}

function setStep(step) {
  view.step = clamp(step, 0, stepCount(view.usage) - 1);
  if (inView(view.step)) draw();
  else zoom(1);
}

const currentVersion = () => versions[$("version").selectedIndex];
const usagesOf = (version, name) =>
  version.usages.filter((usage) => usage.function === name || usage.function === null);

// Shows a function's memory of this name or, failing that, its largest.
function open(name, memory) {
  const version = currentVersion();
  const names = [...new Set(version.usages.flatMap((usage) => usage.function ?? []))];
  name = names.includes(name) ? name : version.function;
  const usages = usagesOf(version, name).sort(
    (a, b) => !a.function - !b.function || a.fixed - b.fixed || b.peak - a.peak,
  );
  const usage = usages.find((each) => each.memory === memory) ?? usages[0];
  $("file").textContent = version.file;
  document.title = `Memory of ${version.file}`;
  fill($("function"), names, names.indexOf(name));
  fill($("memory"), usages.map((each) => each.memory), usages.indexOf(usage));
  $("nothing").hidden = Boolean(usage);
  document.querySelector("main").hidden = document.querySelector("footer").hidden = !usage;
  view.usage = usage;
  if (usage) showUsage(usage, versions.find((each) => each !== version));
}

function counterpart(usage, version) {
  const known = version.usages.some((each) => each.function === usage.function);
  const isMain = usage.function === currentVersion().function;
  const name = !known && isMain ? version.function : usage.function;
  return usagesOf(version, name).find((each) => each.memory === usage.memory);
}

function showUsage(usage, otherVersion) {
  const other = otherVersion && counterpart(usage, otherVersion);
  Object.assign(view, { other, from: 0, to: stepCount(usage), step: usage.peak_step, chosen: null });
  $("other-key").hidden = !other;
  $("other-name").textContent = other ? `held in ${otherVersion.file}` : "";
  $("curve-section").hidden = !usage.function;
  const call = usage.buffers.find((buffer) => buffer.at_peak && buffer.callee !== undefined);
  $("inside").hidden = !call;
  $("inside").textContent = `The peak is in ${call?.name}: open it`;
  $("inside").onclick = () => openCallee(call);
  $("order").value = usage.buffers.length > 100 || !usage.function ? "size" : "time";
  $("list").scrollTop = 0;
  fill($("arena-choice"), arenasOf(usage).map((index) => usage.buffers[index].name), 0);
  drawFigures();
  describeBuffer(null);
  draw();
}

function openCallee(buffer) {
  const callee = currentVersion().usages[buffer?.callee];
  if (callee) open(callee.function, callee.memory);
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
  $("to-peak").onclick = () => setStep(view.usage.peak_step);
}

function listenToBuffers() {
  const bufferAt = (event) => event.target.closest(".row, .tenant")?.buffer;
  const move = (by) => () => {
    const index = clamp(view.rows.indexOf(view.chosen) + by, 0, view.rows.length - 1);
    choose(view.rows[index]);
    $(`row-${index}`)?.scrollIntoView({ block: "nearest" });
  };
  for (const element of [$("list"), $("arena")]) {
    element.onpointerover = (event) => describeBuffer(bufferAt(event) ?? view.chosen);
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
  });
}

function start() {
  const chosen = (id) => $(id).selectedOptions[0]?.textContent;
  fill($("version"), versions.map((version) => version.file), 0);
  for (const id of ["version", "function", "memory"])
    $(id).onchange = () => open(chosen("function"), chosen("memory"));
  for (const id of ["search", "show", "order", "arena-choice"]) $(id).oninput = draw;
  window.onresize = draw;
  listenToCurve();
  listenToBuffers();
  open(report.function);
}

start();
