// How far the marking has come, the buttons that save it, and the typing that an earlier report left.

const tablesInUse = () => Object.values(staffTables).filter((table) => table.fields.length > 0);

// drawProgress fills in its words.
function drawSaving() {
  const drawButton = (table) => {
    const save = () => {
      table.save();
      drawProgress();
    };
    const button = make("button", { className: "save", onclick: save }, `Save ${table.name}.csv`);
    button.dataset.table = table.name;
    return button;
  };
  return make("div", { className: "saving" }, ...tablesInUse().map(drawButton), make("output"));
}

function savingWords() {
  const cells = tablesInUse().flatMap((table) => table.typedCells());
  const faulty = cells.filter((cell) => faultIn(cell.table, cell.column, cell.text));
  const unsaved = tablesInUse().filter((table) => table.unsavedCells().length > 0);
  const changed = tablesInUse().filter((table) => table.typedCells().some((cell) => table.differs(cell)));
  const words = [];
  if (faulty.length > 0) {
    words.push(`Correct ${faulty[0].column} for ${faulty[0].subject}${faulty.length > 1 ? `, and ${faulty.length - 1} more` : ""}.`);
  }
  if (unsaved.length > 0) {
    const where = storageFails ? "This browser cannot keep them, so save before you leave." : "This browser keeps them meanwhile.";
    words.push(`Changes are not yet saved in ${unsaved.map(({ name }) => `${name}.csv`).join(" and ")}. ${where}`);
  } else if (changed.length > 0) {
    const options = tablesInUse().filter((table) => table.wasGiven || changed.includes(table)).map(({ name }) => `--${name} ${name}.csv`);
    if (!options[0].startsWith("--marks")) options.push("--reuse");
    words.push(`Saved. For the new scores, grade again with ${options.join(" ")}`);
  }
  return words.join(" ");
}

function drawProgress() {
  const words = savingWords();
  for (const saving of document.querySelectorAll(".saving")) {
    saving.querySelector("output").value = words;
    saving.hidden = manualEntries.length === 0 && words === "";
  }
  for (const button of document.querySelectorAll(".save[data-table=overrides]")) {
    button.hidden = staffTables.overrides.typedCells().length === 0;
  }
  const left = new Set(sheets.filter(lacksMarks).map((sheet) => sheet.group || sheet.id)).size;
  $("marking").querySelector("h2").textContent = manualEntries.length > 0
    ? `Marked: ${subjectsToMark.length - left} of ${subjectsToMark.length}` : "Rulings";
  $("start-marking").hidden = left === 0;
  $("marking").hidden = manualEntries.length === 0 && words === "" && $("stale").hidden;
}

function takeUp(cell) {
  staffTables[cell.table].type(cell.subject, cell.column, cell.text);
  forgetTyped(cell);
}

// Its student or its entry may be gone.
const hasField = ({ table, subject, column }) =>
  staffTables[table].fields.includes(column) && (sheetById.has(subject) || subjectsToMark.includes(subject));

function drawStaleButtons(cells, useWords, discardWords) {
  const drawButton = (words, chosen, act) => {
    const onclick = () => {
      chosen.forEach(act);
      drawStale();
    };
    return chosen.length > 0 && make("button", { onclick }, words);
  };
  return make("span", { className: "choices" },
    drawButton(useWords, cells.filter(hasField), takeUp), drawButton(discardWords, cells, forgetTyped));
}

function drawStaleCell(cell) {
  const now = staffTables[cell.table].text(cell.subject, cell.column);
  const shown = (text) => (text.trim() ? make("q", {}, text) : "nothing");
  return make("li", {}, make("span", {}, make("b", {}, cell.subject), `, ${cell.column}: `, shown(cell.text), ", where this report has ", shown(now)),
    drawStaleButtons([cell], "Use", "Discard"));
}

function drawStale() {
  // Of several for one cell, the latest is taken up last.
  const stale = [...typed.values()].filter(isStale).sort((a, b) => naturally(a.run, b.run));
  const list = make("ul");
  $("stale").hidden = stale.length === 0;
  $("stale").replaceChildren(
    make("p", {}, `${counted(stale.length, "cell")} that you typed on an earlier report did not reach this one. None counts until you use it. `,
      drawStaleButtons(stale, "Use all", "Discard all")), list);
  pager(list, { first: 5, then: 500 }, drawStaleCell)(stale);
  drawProgress();
}

function setUpMarking() {
  loadTyping(() => {
    drawStale();
    const open = sheetById.get(address().student);
    if (open) drawEditor(open);
  });
  for (const cell of [...typed.values()].filter(isStale)) {
    if (!staffTables[cell.table].differs(cell)) forgetTyped(cell);
  }
  const start = make("button", { id: "start-marking", onclick: () => markNext(null) }, "Mark the next");
  $("marking").append(make("div", { id: "stale", className: "hint holds" }), make("div", { className: "controls" }, start, drawSaving()));
  drawStale();
  addEventListener("beforeunload", (event) => {
    if (storageFails && tablesInUse().some((table) => table.unsavedCells().length > 0)) event.preventDefault();
  });
}
