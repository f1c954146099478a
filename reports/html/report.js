"use strict";

// Draws the results that result_data.cpp wrote. Users' text reaches the page only as text nodes.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const texts = $("texts").content.textContent.split("\n");
const cards = [null, ...$("cards").content.children];

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function unpack([name, status, verdict, wall, cpu, memory, allowance, points, message, card, option]) {
  return {
    name: texts[name], status: data.statuses[status], verdict: data.verdicts[verdict], wall, cpu, memory,
    allowance: data.allowances[allowance], points: texts[points], message: texts[message],
    card: cards[card], option: texts[option],
  };
}

const wentWrong = (test) => test.status === "failed" || test.status === "error";
const sheets = data.sheets.map((sheet) => ({ ...sheet, label: texts[sheet.label], tests: sheet.rows.map(unpack) }));

// A list that is drawn a page at a time. Returns the function that gives it new items.
function pager(container, button, size, draw) {
  let waiting = [];
  const drawPage = () => {
    const page = waiting.splice(0, size).map(draw);
    container.append(...page);
    button.hidden = waiting.length === 0;
    return page[0];
  };
  button.onclick = () => drawPage().querySelector("summary, button").focus();
  return (items) => {
    waiting = [...items];
    container.replaceChildren();
    drawPage();
  };
}

// One sheet's tests.

const short = (number) => Number(number.toPrecision(3));
const asTime = (us) => (us < 1e6 ? `${short(us / 1e3)} ms` : `${short(us / 1e6)} s`);
const asSize = (kib) => (kib < 2 ** 20 ? `${short(kib / 1024)} MiB` : `${short(kib / 2 ** 20)} GiB`);

function meter(what, used, limit, unit) {
  const bar = make("span", { className: "bar" });
  const part = limit ? used / limit : 0;
  bar.style.setProperty("--part", Math.min(100 * part, 100));
  bar.classList.add(part >= 1 ? "over" : part > 0.8 ? "near" : "within");
  const words = `${what} ${unit(used)}${limit ? ` / ${unit(limit)}` : ""}`;
  return make("span", { title: words }, make("small", {}, words), limit ? bar : "");
}

let shown = sheets[0];

function drawTest(test, index) {
  const [wall, cpu, memory] = test.allowance;
  const meters = test.wall
    ? [meter("wall", test.wall, wall, asTime), meter("cpu", test.cpu, cpu, asTime), meter("mem", test.memory, memory, asSize)]
    : [make("span"), make("span"), make("span")];
  const summary = make("summary", {},
    make("span", { className: `badge ${test.status}` }, test.status),
    make("span", {},
      make("b", {}, test.name),
      make("span", { className: "quiet" }, test.verdict === "ok" ? "" : ` ${test.verdict}`),
      make("small", { className: "said" }, test.message)),
    ...meters,
    make("span", { className: "number" }, test.points));
  const body = test.card?.cloneNode(true) ?? make("div", {}, make("p", { className: "message" }, test.message || "As expected."));
  if (wentWrong(test) && !test.card) {
    body.append(make("p", { className: "quiet" }, "The rest is in results.json."));
  }
  if (wentWrong(test) && data.replay) {
    body.append(make("pre", {}, texts[data.replay] + texts[sheets[shown.work].only] + test.option));
  }
  return make("details", { className: "test", open: wentWrong(test) && index < 3 }, summary, body);
}

const urgency = { error: 0, failed: 1, skipped: 2, passed: 3 };
const testOrders = {
  "failures first": (a, b) => urgency[a.status] - urgency[b.status],
  "suite order": () => 0,
  "slowest first": (a, b) => b.wall - a.wall,
  "most memory first": (a, b) => b.memory - a.memory,
};
const listTests = pager($("test-rows"), $("more-tests"), 200, drawTest);

function filterTests(only) {
  const all = sheets[shown.work].tests;
  const wanted = $("test-search").value.toLowerCase();
  const allows = (key, test) => ["all", test[key]].includes($(key).value);
  const tests = all.filter((test) => allows("status", test) && allows("verdict", test) &&
    (only ? test.name === only : `${test.name} ${test.verdict} ${test.message}`.toLowerCase().includes(wanted)));
  listTests(tests.sort(testOrders[$("test-order").value]));
  $("test-count").value = `${tests.length} of ${all.length} tests`;
}

function showSheet(sheet, only = "") {
  shown = sheet;
  $("preface").replaceChildren(cards[sheet.preface]?.cloneNode(true) ?? "");
  $("test-search").value = only;
  for (const key of ["status", "verdict"]) {
    const values = new Set(["all", ...sheets[sheet.work].tests.map((test) => test[key]).filter(Boolean)]);
    $(key).replaceChildren(...[...values].map((value) => new Option(value)));
  }
  filterTests(only);
}

for (const id of ["test-search", "status", "verdict", "test-order"]) {
  $(id).addEventListener(id === "test-search" ? "input" : "change", () => filterTests());
}

// The grid of a class.

function showClass() {
  const columns = data.columns.map(([name, suspect]) => ({ name: texts[name], suspect }));
  const signs = { passed: "", failed: "×", error: "!", skipped: "–" };
  const scoreOf = (sheet) => (sheet.score === null ? "no score" : `${sheet.score} of ${sheet.most}`);
  const standings = {
    all: () => true,
    "needs review": (sheet) => sheet.score === null,
    "with failures": (sheet) => sheets[sheet.work].tests.some(wentWrong),
    "full marks": (sheet) => sheet.score !== null && sheet.score >= sheet.most,
  };
  const orders = {
    "by id": () => 0,
    "lowest first": (a, b) => (a.score ?? -1) - (b.score ?? -1),
    "highest first": (a, b) => (b.score ?? -1) - (a.score ?? -1),
  };

  function drawStudent(sheet) {
    const tests = new Map(sheets[sheet.work].tests.map((test) => [test.name, test]));
    const cells = columns.map(({ name }) => {
      const test = tests.get(name);
      if (!test) return make("td");
      const cell = make("td", { className: test.status, title: `${name}: ${test.verdict || test.status}` }, signs[test.status]);
      cell.dataset.test = name;
      return cell;
    });
    const row = make("tr", {},
      make("th", { scope: "row" }, make("button", { className: "link" }, sheet.label)),
      make("td", { className: "number" }, scoreOf(sheet)));
    cells.forEach((cell) => row.append(cell));
    row.dataset.sheet = sheets.indexOf(sheet);
    return row;
  }

  const head = make("tr", {}, make("th"), make("th", { scope: "col" }, "Score"));
  for (const { name, suspect } of columns) {
    head.append(make("th", { scope: "col", className: suspect ? "suspect" : "", title: suspect ? `${name} (suspect)` : name }, make("span", {}, name)));
  }
  $("grid").tHead.append(head);
  const listStudents = pager($("grid").tBodies[0], $("more-students"), Math.ceil(10000 / (columns.length + 2)), drawStudent);
  let pool = sheets;

  function filterStudents() {
    const wanted = $("student-search").value.toLowerCase();
    const chosen = pool.filter((sheet) => standings[$("standing").value](sheet) && sheet.label.toLowerCase().includes(wanted));
    listStudents(chosen.sort(orders[$("student-order").value]));
    $("student-count").value = `${chosen.length} of ${sheets.length}`;
    $("whole-class").hidden = pool === sheets;
  }

  function choose(some) {
    pool = some;
    $("student-search").value = "";
    $("standing").value = "all";
    filterStudents();
    $("student-search").focus();
  }

  $("student-search").oninput = $("standing").onchange = $("student-order").onchange = filterStudents;
  $("whole-class").onclick = () => choose(sheets);
  document.addEventListener("click", ({ target }) => {
    const sheet = sheets[target.closest("[data-sheet]")?.dataset.sheet];
    if (target.dataset.sheets) {
      choose(target.dataset.sheets.split(",").map((index) => sheets[index]));
    } else if (sheet) {
      $("whose").textContent = `${sheet.label}: ${scoreOf(sheet)}`;
      showSheet(sheet, target.dataset.test);
      document.querySelector("dialog").showModal();
    }
  });
  filterStudents();
}

if ($("grid")) showClass();
else showSheet(sheets[0]);

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input")) {
    event.preventDefault();
    (document.querySelector("dialog[open] input") ?? $("student-search") ?? $("test-search")).focus();
  }
});
