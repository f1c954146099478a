"use strict";

// The script of report.html is this file, and then those in script/, of which start.js is the last. This one has
// the helpers that all of them draw with. Users' text reaches the page only as text nodes.

const $ = (id) => document.getElementById(id);

// A child that is null, undefined or false is left out.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const quiet = (text) => make("p", { className: "quiet" }, text);
const badge = (tone, text) => make("span", { className: `badge ${tone}` }, text);
const link = (text, onclick) => make("button", { className: "link", onclick }, text);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Details whose body is drawn when they are first opened.
function lazyDetails(properties, summary, drawBody) {
  const details = make("details", properties, summary);
  const draw = () => {
    if (details.children.length === 1) details.append(drawBody());
  };
  summary.addEventListener("click", draw);
  details.addEventListener("toggle", draw);
  if (details.open) draw();
  return details;
}

// A list that is drawn a page at a time, above a button that says how many items wait. Returns the function
// that gives it new items.
function pager(container, { first, then = first }, draw) {
  const button = make("button", { className: "more", hidden: true });
  (container.closest("#grid-box") ?? container.closest("table") ?? container).after(button);
  let waiting = [];
  const drawPage = (size) => {
    const page = waiting.splice(0, size).map(draw);
    container.append(...page);
    button.hidden = waiting.length === 0;
    button.textContent = waiting.length > then ? `Show ${then} of ${waiting.length} more` : `Show ${waiting.length} more`;
    return page[0];
  };
  button.onclick = () => drawPage(then).querySelector("summary, button")?.focus();
  return (items) => {
    waiting = [...items];
    container.replaceChildren();
    drawPage(first);
  };
}

// A line of text, with a button that copies it.
function copyable(text) {
  const line = make("code", {}, text);
  const button = make("button", { ariaLive: "polite" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection().selectAllChildren(line);
      button.textContent = "Press Ctrl+C";
    }
  };
  button.onblur = () => (button.textContent = "Copy");
  return make("div", { className: "copyable" }, line, button);
}

const short = (number) => Number(number.toPrecision(3));
const asTime = (us) => (us < 1e6 ? `${short(us / 1e3)} ms` : `${short(us / 1e6)} s`);
const asSize = (kib) => (kib < 2 ** 20 ? `${short(kib / 1024)} MiB` : `${short(kib / 2 ** 20)} GiB`);

// A limit of 0 is none.
function meter(what, used, limit, unit) {
  const words = `${what} ${unit(used)}${limit ? ` / ${unit(limit)}` : ""}`;
  const whole = make("span", { className: "meter", title: words }, make("small", {}, words));
  if (limit) {
    const part = used / limit;
    const bar = make("span", { className: "bar" });
    bar.style.setProperty("--part", Math.min(100 * part, 100));
    bar.classList.toggle("near", part > 0.8 && part < 1);
    bar.classList.toggle("over", part >= 1);
    whole.append(bar);
  }
  return whole;
}
