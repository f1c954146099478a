// The queue of students without a grade, and the rows of the overrides that would settle each.

function drawOverrideRow({ purpose, header, row, needsNewHeader }, index, rows) {
  const where = needsNewHeader ? "Start the overrides with the line " : "Your overrides start with ";
  return make("div", { className: "ruling" },
    header !== rows[index - 1]?.header && make("p", { className: "quiet" }, where, make("code", {}, header)),
    make("span", {}, purpose), copyable(row));
}

function drawRulings(sheet) {
  if (sheet.review === undefined) return [quiet(LEFT_OUT)];
  return sheet.review?.rows.map(drawOverrideRow) ?? [];
}

function drawReview(sheet) {
  const most = 4;
  const reasons = sheet.findings.filter((finding) => finding.holds).map((finding) => finding.text);
  const files = (sheet.review?.files ?? []).map((place) => fileAt(sheet.work, place)).filter(Boolean);
  return make("div", { className: "review" },
    make("div", {}, link(sheet.label, () => showStudent(sheet))),
    make("div", {},
      ...(reasons.length ? reasons : ["not all tests finished"]).map((reason) => make("p", {}, reason)),
      ...files.slice(0, most).map((file) => drawFile(file, false)),
      files.length > most && link(`and ${counted(files.length - most, "more file")}`, () => showStudent(sheet)),
      sheet.review?.rows.length > 0 && make("p", {}, link("Type a ruling", () => showRulings(sheet))),
      ...drawRulings(sheet)));
}

// Fills one of the page's empty sections with a list, and shows it unless that is empty.
function fillSection(id, title, items, sizes, draw) {
  const list = make("div");
  $(id).append(list);
  $(id).querySelector("h2").textContent = title;
  $(id).hidden = items.length === 0;
  pager(list, sizes, draw)(items);
}

function drawReviewQueue() {
  const waiting = sheets.filter(needsReview);
  fillSection("review", `Needs review: ${waiting.length}`, waiting, { first: 3, then: 50 }, drawReview);
}
