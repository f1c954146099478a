// The grid of students by tests, or of a package's submissions by cases, with its controls.

const columns = data.columns.map(([name, isSuspect]) => ({ name: textAt(name), isSuspect }));
const anyIsLate = sheets.some((sheet) => sheet.late);
const gridKeys = ["cluster", "fails", "search", "show", "order"];

const classStandings = {
  all: () => true,
  "needs review": needsReview,
  ...(manualEntries.length > 0 ? { "to mark": lacksMarks } : {}),
  late: (sheet) => sheet.late,
  "with failures": (sheet) => sheet.tests.some(wentWrong),
  "full marks": (sheet) => sheet.score !== null && sheet.score >= sheet.most,
};
const packageStandings = {
  all: () => true,
  "broken promises": (sheet) => sheet.promise?.status === "failed",
  caught: (sheet) => sheet.tests.some(isCaught),
  "never caught": (sheet) => !sheet.tests.some(isCaught),
};
const standings = isPackage ? packageStandings : classStandings;
const naturally = new Intl.Collator("en", { numeric: true }).compare;
const studentOrders = {
  ...(isPackage ? { "broken first": brokenFirst } : {}),
  "by id": (a, b) => naturally(a.id, b.id),
  "lowest first": (a, b) => (a.score ?? -1) - (b.score ?? -1),
  "highest first": (a, b) => (b.score ?? -1) - (a.score ?? -1),
};

// The students that the address narrows the class to, before any search.
function subset() {
  const { cluster: number, fails } = address();
  const cluster = clusters.find((candidate) => candidate.number === number);
  if (cluster) return { title: cluster.title, members: cluster.members };
  if (!fails) return { title: "", members: sheets };
  const failsIt = (sheet) => sheet.tests.some((test) => test.name === fails && wentWrong(test));
  return { title: `Those who fail ${fails}`, members: sheets.filter(failsIt) };
}

function showSubset(keys) {
  go({ cluster: "", fails: "", search: "", show: "", ...keys });
  $("students").scrollIntoView();
  $("student-search").focus({ preventScroll: true });
}

const signs = { passed: "", failed: "×", error: "!", skipped: "–" };
const caughtSigns = { wrong_answer: "WA", cpu_limit: "TLE", wall_limit: "TLE", build_error: "CE", harness_error: "!" };

function drawCell(test) {
  if (!test) return make("td");
  const title = `${test.name}: ${(test.verdict || test.status).replace("_", " ")}`;
  const cell = make("td", { className: test.status, title }, signs[test.status]);
  if (isCaught(test)) {
    cell.textContent = caughtSigns[test.verdict] ?? "RTE";
    if (!wentWrong(test)) cell.className = "caught";
  }
  cell.dataset.test = test.name;
  return cell;
}

const numberCell = (...content) => make("td", { className: "number" }, ...content);

// The cells between the name and the tests, by their headings.
function scoreColumns() {
  if (isPackage) {
    return { Promise: ({ promise }) => numberCell(promise && badge(promise.status, promiseWords[promise.status])) };
  }
  const score = { Score: (sheet) => numberCell(scoreOf(sheet)) };
  if (!anyIsLate) return score;
  return {
    ...score,
    Raw: (sheet) => numberCell(sheet.late && String(sheet.raw ?? "")),
    Penalty: (sheet) => numberCell(sheet.late && badge("skipped", sheet.penalty ? `late −${sheet.penalty}` : "late")),
  };
}

function drawStudentRow(sheet) {
  const tests = new Map(sheet.tests.map((test) => [test.name, test]));
  const row = make("tr", { onclick: ({ target }) => showStudent(sheet, { test: target.dataset.test ?? "" }) },
    make("th", { scope: "row", title: sheet.label }, link(sheet.label, null)),
    ...Object.values(scoreColumns()).map((draw) => draw(sheet)));
  columns.forEach(({ name }) => row.append(drawCell(tests.get(name))));
  return row;
}

function drawGridHead() {
  const head = make("tr", {}, make("td"), ...Object.keys(scoreColumns()).map((title) => make("th", { scope: "col" }, title)));
  for (const { name, isSuspect } of columns) {
    const title = isSuspect ? `${name} (suspect)` : name;
    head.append(make("th", { scope: "col", className: isSuspect ? "suspect" : "", title }, make("span", {}, name)));
  }
  $("grid").tHead.append(head);
}

// How many submissions each case catches.
function drawGridFoot() {
  const catches = new Map();
  for (const test of sheets.flatMap((sheet) => sheet.tests)) {
    const hasRun = test.verdict !== "build_error" && test.status !== "error";
    if (isCaught(test) && hasRun) catches.set(test.name, (catches.get(test.name) ?? 0) + 1);
  }
  const foot = make("tr", {}, make("th", { scope: "row", colSpan: 2 }, "Catches"));
  columns.forEach(({ name }) => foot.append(make("td", {}, String(catches.get(name) ?? 0))));
  $("grid").tFoot.append(foot);
}

// Only a grid that is too wide scrolls by itself, and then only sideways. Any other keeps its head in view.
function fitGrid() {
  const isWide = $("grid").offsetWidth > $("grid-box").clientWidth;
  const key = isPackage
    ? "Green is accepted; amber catches it, as its promise allows; red breaks the promise; – did not run. " +
      "WA is a wrong answer, TLE too slow, RTE a crash, CE a failed build."
    : "Green went as expected; × did not; ! could not be judged; – was skipped.";
  $("grid-box").classList.toggle("too-wide", isWide);
  $("legend").textContent = `${key} Choose a name or a cell.${isWide ? ` Scroll sideways for all ${counted(columns.length, isPackage ? "case" : "test")}.` : ""}`;
}

// The students that the grid lists, in its order.
let listed = [];

// Returns the function that draws the grid from the address.
function setUpGrid() {
  const size = Math.min(Math.ceil(10000 / (columns.length + 2)), 500);
  const listStudents = pager($("grid").tBodies[0], { first: size }, drawStudentRow);
  drawGridHead();
  if (isPackage) drawGridFoot();
  $("whole-class").onclick = () => showSubset({});
  addEventListener("resize", fitGrid);
  return whenChanged(gridKeys, () => {
    const { title, members } = subset();
    const hasStanding = standings[choiceOf($("standing"), Object.keys(standings))];
    const matches = matcherFor(searchOf($("student-search")));
    listed = members.filter((sheet) => hasStanding(sheet) && matches(sheet.label));
    listed.sort(studentOrders[choiceOf($("student-order"), Object.keys(studentOrders))]);
    listStudents(listed);
    $("student-count").value = `${listed.length} of ${sheets.length}`;
    $("subset").hidden = !title;
    $("subset").firstChild.textContent = title;
    fitGrid();
    // A new list starts at its top.
    if ($("students").getBoundingClientRect().top < 0) $("students").scrollIntoView();
  });
}
