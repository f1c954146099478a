// The fields for one student's marks and rulings, which lie beside their source.

const rulingFields = {
  score: ["Score", "final; it settles a review"],
  adjust: ["Adjust", "such as 2 or -1.5"],
  extension: ["Extension", "2d, 36h or a date"],
  submitted: ["Submitted", "2027-01-15 21:05"],
  files: ["Files", "take hw3.c as stats.c"],
  note: ["Note", "the student reads it"],
};

// `control` is an input or a textarea. Returns it with the place for its fault.
function bindField(control, table, subject, column) {
  const fault = make("small", { className: "fault", role: "status" });
  const check = () => {
    fault.textContent = faultIn(table.name, column, control.value);
    control.ariaInvalid = String(fault.textContent !== "");
  };
  control.value = table.text(subject, column);
  control.autocomplete = "off";
  control.dataset.column = column;
  control.oninput = () => {
    table.type(subject, column, control.value);
    check();
    drawProgress();
  };
  check();
  return [control, fault];
}

// Draws the fields for `first`, and lets staff choose between a member and their group.
function drawForSubject(sheet, first, drawFields) {
  const fields = make("div", {}, ...drawFields(first));
  if (!sheet.group || sheet.isGroup) return [fields];
  const choice = make("select", {},
    new Option(`the whole group, ${sheet.group}`, sheet.group), new Option(`${sheet.label} alone`, sheet.id));
  choice.value = first;
  choice.onchange = () => fields.replaceChildren(...drawFields(choice.value));
  return [make("label", { className: "subject" }, "For ", choice), fields];
}

function drawMarkFields(sheet, subject, entry) {
  const inherited = subject === sheet.id && !staffTables.marks.text(subject, entry.name) ? markFor(sheet, entry) : "";
  const [mark, fault] = bindField(make("input", { inputMode: "decimal", placeholder: inherited }), staffTables.marks, subject, entry.name);
  const [comment] = bindField(make("textarea", { rows: 2, placeholder: "Comment, which the student reads", ariaLabel: entry.comment }),
    staffTables.marks, subject, entry.comment);
  const outOf = `of ${entry.most}${entry.isExtra ? " extra" : ""}`;
  return make("div", { className: "mark" },
    make("label", {}, make("b", {}, entry.name), entry.most > 0 && mark, entry.most > 0 && outOf), fault,
    entry.description && make("p", { className: "quiet description" }, entry.description), comment);
}

function markNext(after) {
  const order = listed.includes(after) ? listed : sheets;
  const place = order.indexOf(after);
  const next = [...order.slice(place + 1), ...order.slice(0, Math.max(place, 0))].find(lacksMarks);
  showStudent(next ?? null);
  (next ? $("editor").querySelector(".mark input") : $("marking").querySelector(".save")).focus();
}

function drawMarks(sheet) {
  const hasOwnMarks = !sheet.group || staffTables.marks.hasRowFor(sheet.id);
  const drawFields = (subject) => manualEntries.map((entry) => drawMarkFields(sheet, subject, entry));
  const submit = (event) => {
    event.preventDefault();
    markNext(sheet);
  };
  return make("form", { id: "marks", onsubmit: submit },
    ...drawForSubject(sheet, hasOwnMarks ? sheet.id : sheet.group, drawFields), make("button", {}, "Next to mark"));
}

function drawRulingFields(sheet, subject) {
  return rulingColumns.map((column) => {
    const [title, placeholder] = rulingFields[column];
    // Files and a time are facts about the upload, whoever shares its grade.
    const isAboutUpload = column === "files" || column === "submitted";
    const isGroups = sheet.group && staffTables.overrides.given(sheet.group, column);
    let whose = subject;
    if (isAboutUpload) whose = isGroups ? sheet.group : sheet.work.id;
    return make("label", { className: "field" }, title, ...bindField(make("input", { placeholder }), staffTables.overrides, whose, column));
  });
}

function drawRulingsEditor(sheet) {
  const isRuled = (subject) => Boolean(subject) && staffTables.overrides.hasRowFor(subject);
  const first = !isRuled(sheet.id) && isRuled(sheet.group) ? sheet.group : sheet.id;
  const open = isRuled(first) || needsReview(sheet);
  return make("details", { id: "rulings", open }, make("summary", {}, "Rulings"),
    ...drawForSubject(sheet, first, (subject) => drawRulingFields(sheet, subject)));
}

function showRulings(sheet) {
  showStudent(sheet);
  $("rulings").querySelector("input").focus();
}

function drawEditor(sheet) {
  if (!staffTables) return;
  $("editor").replaceChildren(...(manualEntries.length > 0 ? [drawMarks(sheet)] : []), drawRulingsEditor(sheet), drawSaving());
  drawProgress();
}
