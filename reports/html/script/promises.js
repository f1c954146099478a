// What a package promises of each example submission, and whether that held.

const promiseWords = { passed: "kept", failed: "broken", error: "not judged", skipped: "skipped" };
const promiseUrgency = (sheet) => ["failed", "error", "passed", "skipped"].indexOf(sheet.promise?.status);
const brokenFirst = (a, b) => promiseUrgency(a) - promiseUrgency(b);

function drawTerm(sheet, term) {
  const most = 5;
  const cases = term.cases.slice(0, most).map((place) => sheet.tests[place].name);
  const links = cases.flatMap((name, index) => [index > 0 && ", ", link(name, () => showStudent(sheet, { test: name }))]);
  const more = term.cases.length > most && ` and ${term.cases.length - most} more`;
  return make("li", { className: term.breach ? "broken" : "" }, term.words,
    term.breach && make("p", { className: "mistake" }, term.breach),
    !term.breach && cases.length > 0 && make("p", { className: "quiet" }, "Caught by ", ...links, more));
}

function drawTerms(sheet) {
  const terms = [...sheet.promise?.terms ?? []].sort((a, b) => Boolean(b.breach) - Boolean(a.breach));
  return make("ul", { className: "terms" }, ...terms.map((term) => drawTerm(sheet, term)));
}

function drawSlowest(sheet) {
  const { slowest, limit } = sheet.promise;
  if (slowest !== null) return meter("slowest", slowest, limit, asTime);
  const stopped = sheet.tests.filter((test) => ["cpu_limit", "wall_limit"].includes(test.verdict));
  if (stopped.length === 0) return null;
  const whole = meter("stopped", limit, limit, asTime);
  whole.title = whole.firstChild.textContent = `stopped, past the limit of ${asTime(limit)}`;
  return whole;
}

function drawPromise(sheet) {
  const { promise } = sheet;
  if (!promise) return make("div", { className: "promise" }, quiet(`${sheet.label} ${LEFT_OUT}`));
  const isBreach = (finding) => promise.terms.some((term) => term.breach && finding.text.includes(term.breach));
  return make("div", { className: "promise" },
    badge(promise.status, promiseWords[promise.status]),
    make("div", {}, link(sheet.label, () => showStudent(sheet)), make("span", { className: "quiet" }, ` got ${promise.actual}`),
      drawTerms(sheet), ...sheet.findings.filter((finding) => !isBreach(finding)).map((finding) => quiet(finding.text))),
    drawSlowest(sheet));
}

function drawPromises() {
  const broken = sheets.filter((sheet) => sheet.promise?.status === "failed").length;
  const title = broken ? `Promises: ${broken} broken` : "Promises";
  fillSection("promises", title, [...sheets].sort(brokenFirst), { first: Math.max(broken, 12), then: 100 }, drawPromise);
}
