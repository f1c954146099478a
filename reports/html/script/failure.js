// Draws what one test asked of a submission, and what came of it.

// Nothing for a text that is null. One that is empty is worth a line only if `ifEmpty` gives it one.
function drawBlock(title, text, { open = true, ifEmpty = "" } = {}) {
  if (text === null) return null;
  if (text === "") return ifEmpty && quiet(ifEmpty);
  const lines = text.replace(/\n$/, "").split("\n").length;
  const size = lines > 1 && make("span", { className: "quiet" }, ` ${lines} lines`);
  // A long text would push the diff out of sight.
  return make("details", { className: `block ${title.toLowerCase().split(" ")[0]}`, open: open && lines <= 15 },
    make("summary", {}, title, size), make("pre", {}, text));
}

function drawDiff(markup) {
  if (markup === LEFT_OUT) return drawBlock("Diff", LEFT_OUT);
  // The harness wrote this markup, with users' text escaped.
  return markup && make("div", { innerHTML: markup });
}

function drawMistake(sheet, mistake) {
  const place = mistake.name && `${mistake.name}:${mistake.line}`;
  const file = fileAt(sheet.work, mistake.file);
  const showLine = () => showStudent(sheet, { file: file.place, line: mistake.line });
  return make("div", {},
    make("p", { className: "mistake" }, file ? link(place, showLine) : place, place && ": ", mistake.text),
    file && drawExcerpt(file, mistake.line));
}

function drawInput(info, question) {
  return drawBlock("Input", question ? question.input : info?.input ?? null, { ifEmpty: "The input is empty." });
}

function drawFailure(sheet, info, failure) {
  const { question, mistake } = failure;
  // The mistake's line already says what a build's message or a crash's hint does.
  const isNew = (text) => text && !(mistake && text.includes(mistake.text));
  return [
    isNew(failure.message) && make("p", { className: "message" }, failure.message),
    mistake && drawMistake(sheet, mistake),
    isNew(failure.hint) && make("p", { className: "hint" }, failure.hint),
    question?.command && make("p", { className: "command" }, "Command: ", make("code", {}, question.command)),
    drawInput(info, question),
    drawDiff(failure.diffMarkup),
    drawBlock("Details", failure.details, { open: !mistake }),
    drawBlock("Judge's message", failure.judge),
    drawBlock("Expected output", question?.expected ?? null, { open: false }),
    drawBlock("Output", failure.output, { open: false, ifEmpty: question?.expected && "It printed nothing." }),
    drawBlock("Error output", failure.errors, { open: !failure.diffMarkup && !mistake }),
    info?.hint && quiet(`The suite's hint: ${info.hint}`),
  ];
}

function drawTestBody(sheet, test) {
  const info = recordAt(test.info, readInfo);
  const failure = recordAt(test.failure, readFailure);
  const parts = failure
    ? drawFailure(sheet, info, failure)
    : [make("p", { className: "message" }, test.summary || "As expected."), drawInput(info, null)];
  const isShort = test.info < 0 || test.failure < 0;
  const canReplay = wentWrong(test) && textAt(data.replay);
  return make("div", {}, info?.description && make("p", { className: "description" }, info.description), ...parts,
    isShort && quiet(`The rest is ${LEFT_OUT.slice(1, -1)}.`),
    canReplay && copyable(textAt(data.replay) + sheet.work.only + test.option));
}
