// Reads what result_data.cpp, sheet_data.cpp and failure_data.cpp wrote. Each number there stands for a text or
// a record in the pool, or is -1 for one that was left out.

const data = JSON.parse($("data").textContent);
const LEFT_OUT = "[left out to keep this page small]";

// Null where there is no such text.
const textAt = (number) => (number < 0 ? LEFT_OUT : data.pool[number]);
// Null where there is no such record, and undefined for one that was left out.
const recordAt = (number, read) => data.pool[number] && read(data.pool[number]);

const readInfo = ([description, hint, input]) =>
  ({ description: textAt(description), hint: textAt(hint), input: textAt(input) });
const readMistake = ([text, name, file, line]) => ({ text: textAt(text), name: textAt(name), file, line });
const readQuestion = ([command, input, expected]) =>
  ({ command: textAt(command), input: textAt(input), expected: textAt(expected) });

function readFailure([message, hint, mistake, question, diff, details, judge, output, errors]) {
  return {
    message: textAt(message), hint: textAt(hint), mistake: recordAt(mistake, readMistake),
    question: recordAt(question, readQuestion), diffMarkup: textAt(diff), details: textAt(details),
    judge: textAt(judge), output: textAt(output), errors: textAt(errors),
  };
}

function readTest([name, status, verdict, wall, cpu, memory, allowance, points, summary, info, failure, option]) {
  return {
    name: textAt(name), status: data.statuses[status], verdict: data.verdicts[verdict], wall, cpu, memory,
    allowance: data.pool[allowance], points: textAt(points), summary: textAt(summary), info, failure,
    option: textAt(option),
  };
}

function readFile([place, path, fate, name, text, isCut, marks]) {
  return {
    place, path: textAt(path), fate: textAt(fate), name: textAt(name), text: textAt(text), isCut,
    marks: new Map(marks.map(([line, words]) => [line, textAt(words)])),
  };
}

function readReview([files, rows]) {
  const readRow = ([purpose, header, row, needsNewHeader]) =>
    ({ purpose: textAt(purpose), header: textAt(header), row: textAt(row), needsNewHeader });
  return { files, rows: rows.map(readRow) };
}

function readPromise([status, actual, slowest, limit, terms]) {
  const readTerm = ([words, breach, cases]) => ({ words: textAt(words), breach: textAt(breach), cases });
  return { status: data.statuses[status], actual: textAt(actual), slowest, limit, terms: terms.map(readTerm) };
}

function readSheet(sheet) {
  const readFinding = ([text, holds]) => ({ text: textAt(text), holds });
  const readBuild = ([program, verdict, log]) => ({ program: textAt(program), verdict: textAt(verdict), log: textAt(log) });
  return {
    ...sheet,
    id: textAt(sheet.id), label: textAt(sheet.label), only: textAt(sheet.only), feedback: textAt(sheet.feedback),
    name: textAt(sheet.name), group: textAt(sheet.group),
    findings: recordAt(sheet.findings, (items) => items.map(readFinding)) ?? [{ text: LEFT_OUT, holds: sheet.score === null }],
    review: recordAt(sheet.review, readReview),
    promise: recordAt(sheet.promise, readPromise),
    upload: recordAt(sheet.files, ([count, files]) => ({ count, files: files.map(readFile) })),
    builds: recordAt(sheet.builds, (items) => items.map(readBuild)) ?? [],
    tests: sheet.rows.map(readTest),
  };
}

// A sheet's `work` is the one that holds its tests and the files that were graded: itself, or a partner's.
const sheets = data.sheets.map(readSheet);
for (const sheet of sheets) {
  sheet.work = sheets[sheet.work];
  sheet.tests = sheet.work.tests;
  // An upload under a group's own name has a sheet too.
  sheet.isGroup = sheet.id === sheet.group;
}

const clusters = data.clusters.map(([title, sheet, row, members, otherCount, others], index) => ({
  number: String(index + 1), title: textAt(title), sheet: sheets[sheet], test: sheets[sheet].tests[row],
  members: members.map((member) => sheets[member]), otherCount,
  others: others.map(([name, students]) => ({ name: textAt(name), students })),
}));

const isPackage = data.kind === "verify";
const needsReview = (sheet) => sheet.score === null && !sheet.toMark;
const wentWrong = (test) => test.status === "failed" || test.status === "error";
// A package's example passes a case by failing it as promised.
const isCaught = (test) => isPackage && test.verdict !== "" && test.verdict !== "ok";
const fileAt = (sheet, place) => sheet.upload?.files.find((file) => file.place === place);
const scoreOf = (sheet) => {
  if (sheet.score === null) return sheet.toMark ? "awaits marks" : "no score";
  return sheet.most ? `${sheet.score} of ${sheet.most}` : String(sheet.score);
};
