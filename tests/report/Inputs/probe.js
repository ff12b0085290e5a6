// Uses the page as a reader would, and writes down what it shows.
const seen = [];
const find = (selector) => document.querySelector(selector);
const note = (what, value) => seen.push(`${what}: ${value}`);
const press = (selector, key) => find(selector).dispatchEvent(new KeyboardEvent("keydown", { key }));

note("title", document.title);
note("function", find("#function").value);
note("injected", document.querySelectorAll("img, select b").length);
note("peak", find("#figures dd").textContent);
note("curves", document.querySelectorAll("#curve path[d^=M]").length);
note("rows", `${document.querySelectorAll(".row").length} for ${find("#count").textContent}`);
press("#list", "ArrowDown");
note("source", find("#source").textContent);
press("#list", "End");
note("last", find("[aria-selected=true]").textContent);
press("#curve", "Home");
note("step", find("#moment").textContent);
find("#version").selectedIndex = 1;
find("#version").dispatchEvent(new Event("change"));
note("tenants", document.querySelectorAll(".tenant").length);
find(".tenant").dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
note("tenant", find("#detail").textContent);

const output = document.body.appendChild(document.createElement("pre"));
output.id = "probe";
output.textContent = seen.join("\n");
