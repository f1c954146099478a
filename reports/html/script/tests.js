// The list of one sheet's tests, with its controls.

const urgency = (test) => (isCaught(test) && !wentWrong(test) ? 1.5 : { error: 0, failed: 1, skipped: 2, passed: 3 }[test.status]);
const testOrders = {
  "failures first": (a, b) => urgency(a) - urgency(b),
  "suite order": () => 0,
  "slowest first": (a, b) => b.wall - a.wall,
  "most memory first": (a, b) => b.memory - a.memory,
};

function drawMeters(test) {
  if (!test.wall) return [];
  const [wall, cpu, memory] = test.allowance;
  return [meter("wall", test.wall, wall, asTime), meter("cpu", test.cpu, cpu, asTime), meter("mem", test.memory, memory, asSize)];
}

function drawTest({ sheet, test, isOpen }) {
  const asPromised = isCaught(test) && !wentWrong(test);
  const summary = make("summary", {},
    asPromised ? badge("caught", "caught") : badge(test.status, test.status),
    make("span", {},
      make("b", {}, test.name),
      make("span", { className: "quiet" }, test.verdict === "ok" ? "" : ` ${test.verdict.replace("_", " ")}`),
      make("small", { className: "said" }, test.summary)),
    make("span", { className: "meters" }, ...drawMeters(test)),
    make("span", { className: "number" }, test.points));
  return lazyDetails({ className: "test", open: isOpen }, summary, () => drawTestBody(sheet, test));
}

// The first three failures are open, but for one that only repeats an earlier one's build error.
function testsToOpen(tests) {
  if (tests.length === 1) return new Set(tests);
  const failures = tests.filter((test) => wentWrong(test) || isCaught(test)).slice(0, 3);
  const repeats = (test, index) => test.verdict === "build_error" && test.summary === failures[index - 1]?.summary;
  return new Set(failures.filter((test, index) => !repeats(test, index)));
}

const listTests = pager($("test-rows"), { first: 200 }, drawTest);
const testListKeys = ["test", "find", "status", "verdict", "sort"];

const drawTests = whenChanged(["student", ...testListKeys], (sheet) => {
  const allowed = {};
  for (const key of ["status", "verdict"]) {
    allowed[key] = choiceOf($(key), [...new Set(["all", ...sheet.tests.map((test) => test[key]).filter(Boolean)])]);
  }
  const allows = (key, test) => allowed[key] === "all" || allowed[key] === test[key];
  const matches = matcherFor(searchOf($("test-search")));
  const only = address().test;
  const tests = sheet.tests.filter((test) => (!only || test.name === only) && allows("status", test) &&
    allows("verdict", test) && matches(`${test.name} ${test.verdict} ${test.summary}`));
  tests.sort(testOrders[choiceOf($("test-order"), Object.keys(testOrders))]);
  const open = testsToOpen(tests);
  listTests(tests.map((test) => ({ sheet, test, isOpen: open.has(test) })));
  $("test-count").value = `${tests.length} of ${counted(sheet.tests.length, "test")}`;
  $("all-tests").hidden = !only;
});

$("all-tests").onclick = () => go({ test: "" });

function drawBuildLogs(sheet) {
  const drawLog = ({ program, verdict, log }) =>
    drawBlock(`Build of ${program}: ${verdict.replace("_", " ")}`, log, { open: false });
  return sheet.work.builds.map(drawLog);
}
