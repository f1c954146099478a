// The marks and the overrides: as they were given (see table_data.cpp), with the typing laid over them, and as CSV.
// A subject is the id of a student or of a group.

// As Table::column compares headings.
const columnKey = (heading) => heading.replace(/[^A-Za-z0-9\x80-\uffff]/g, "").replace(/[A-Z]/g, (letter) => letter.toLowerCase());

const manualEntries = (data.tables?.entries ?? []).map(([name, most, isExtra, description]) =>
  ({ name: textAt(name), comment: `${textAt(name)} comment`, most, isExtra, description: textAt(description) }));

// As harness/text/formulas.hpp says.
const guardFormulas = (text) => text.replace(/((?:^|;)[ \t\r\n"]*)('*[=+\-@])/g, "$1'$2");

class StaffTable {
  // `fields` are the columns that can be typed in, and `blankSubjects` the rows to start from if none were given.
  constructor(name, fields, blankSubjects) {
    const [separator, headings, rows] = data.tables[name];
    Object.assign(this, { name, fields, separator: textAt(separator), wasGiven: headings.length > 0 });
    this.headings = this.wasGiven ? headings.map(textAt) : ["id", "name", ...fields];
    this.places = new Map(this.headings.map((heading, place) => [columnKey(heading), place]));
    this.rows = rows.map(([subject, cells]) => ({ subject: textAt(subject), cells: cells.map(textAt) }));
    if (!this.wasGiven) this.rows = blankSubjects.map((subject) => this.blankRow(subject));
    // Of the rows about one subject, all but one are blank.
    this.rowOf = new Map();
    for (const row of this.rows) {
      const isFilled = fields.some((field) => row.cells[this.places.get(columnKey(field))]);
      if (isFilled || !this.rowOf.has(row.subject)) this.rowOf.set(row.subject, row);
    }
  }

  blankRow(subject) {
    const known = { id: subject, name: sheetById.get(subject)?.name };
    return { subject, cells: this.headings.map((heading) => known[columnKey(heading)] ?? "") };
  }

  given(subject, column) {
    return this.rowOf.get(subject)?.cells[this.places.get(columnKey(column))] ?? "";
  }

  text(subject, column) {
    return typed.get(keyOf({ run: thisRun, table: this.name, subject, column }))?.text ?? this.given(subject, column);
  }

  hasRowFor(subject) {
    return this.fields.some((field) => this.text(subject, field).trim());
  }

  type(subject, column, text) {
    keepTyped({ run: thisRun, table: this.name, subject, column, text, isSaved: false, wasSaved: this.wasSaved(subject, column) });
  }

  // Whether a saved file may hold something else than the given one does.
  wasSaved(subject, column) {
    const cell = typed.get(keyOf({ run: thisRun, table: this.name, subject, column }));
    return Boolean(cell?.isSaved || cell?.wasSaved);
  }

  differs({ subject, column, text }) {
    return text.trim() !== this.given(subject, column);
  }

  typedCells() {
    return [...typed.values()].filter((cell) => cell.table === this.name && !isStale(cell));
  }

  unsavedCells() {
    return this.typedCells().filter((cell) => !cell.isSaved && (cell.wasSaved || this.differs(cell)));
  }

  // The given rows and columns keep their places, and new ones follow them.
  grid() {
    const headings = [...this.headings];
    const places = new Map(this.places);
    const rows = new Map(this.rows.map((row) => [row, [...row.cells]]));
    const rowOf = new Map(this.rowOf);
    for (const { subject, column, text } of this.typedCells().filter((cell) => this.differs(cell))) {
      if (!places.has(columnKey(column))) places.set(columnKey(column), headings.push(column) - 1);
      if (!rowOf.has(subject)) {
        const row = this.blankRow(subject);
        rowOf.set(subject, row);
        rows.set(row, row.cells);
      }
      rows.get(rowOf.get(subject))[places.get(columnKey(column))] = text.trim();
    }
    return [headings, ...[...rows.values()].map((cells) => headings.map((_, place) => cells[place] ?? ""))];
  }

  csv() {
    const signedPlace = this.name === "overrides" ? this.grid()[0].map(columnKey).indexOf("adjust") : -1;
    const cellText = (text, place) => {
      const safe = place === signedPlace && /^[+-][\d.,]+$/.test(text) ? text : guardFormulas(text);
      return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
    };
    return `\ufeff${this.grid().map((cells) => `${cells.map(cellText).join(this.separator)}\r\n`).join("")}`;
  }

  save() {
    const href = URL.createObjectURL(new Blob([this.csv()], { type: "text/csv" }));
    make("a", { href, download: `${this.name}.csv` }).click();
    for (const cell of this.typedCells()) keepTyped({ ...cell, isSaved: true });
  }
}

const sheetById = new Map(sheets.map((sheet) => [sheet.id, sheet]));
// Each member of a group has a sheet, but the group's work is marked once.
const subjectsToMark = [...new Set(sheets.map((sheet) => sheet.group || sheet.id))];
const rulingColumns = ["score", "adjust", "extension", "submitted", "files", "note"];
const staffTables = data.tables && {
  marks: new StaffTable("marks", manualEntries.flatMap(({ name, comment }) => [name, comment]), subjectsToMark),
  overrides: new StaffTable("overrides", rulingColumns, []),
};

// Why `grade` would refuse a cell's number, if it would. It checks the other cells by itself.
function faultIn(table, column, typedText) {
  const text = typedText.trim();
  const entry = table === "marks" && manualEntries.find(({ name }) => name === column);
  const isSigned = table === "overrides" && column === "adjust";
  const isNumber = entry || isSigned || (table === "overrides" && column === "score");
  if (!isNumber || text === "") return "";
  const digits = isSigned ? text.replace(/^[+\-−–] */, "") : text;
  if (!/^(\d{1,9}([.,]\d*)?|[.,]\d+)$/.test(digits) || /,\d{3}$/.test(digits)) {
    return isSigned ? "Give points such as 2 or -1.5" : "Give a number such as 7.5";
  }
  const points = Number(Number(digits.replace(",", ".")).toFixed(9));
  return entry && points > entry.most ? `The most is ${entry.most}` : "";
}

// The mark that `grade` would give, as course/marks.hpp says. Empty if there is none.
function markFor(sheet, entry) {
  const subjects = [sheet.id, sheet.group, sheet.work.id].filter(Boolean);
  return subjects.map((subject) => staffTables.marks.text(subject, entry.name).trim()).find(Boolean) ?? "";
}

function lacksMarks(sheet) {
  const lacks = (entry) => {
    const mark = markFor(sheet, entry);
    return mark === "" ? entry.most > 0 : faultIn("marks", entry.name, mark) !== "";
  };
  const hasScore = [sheet.id, sheet.group].some((subject) => subject && staffTables.overrides.text(subject, "score").trim());
  return !hasScore && manualEntries.some(lacks);
}
