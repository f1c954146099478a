// Draws what a student handed in: what became of each file, and its text with the lines at fault marked.

// The last line of a text that source_texts.cpp did not keep whole.
const remarkPattern = /(?<=^|\n)\[(\d+ bytes? left out|an empty file|not a text file|it could not be read)\]$/;

function sourceOf(file) {
  const remark = file.text.match(remarkPattern)?.[0] ?? "";
  const lines = linesOf(file.name || file.path, file.text.slice(0, file.text.length - remark.length));
  return { lines, remark: file.isCut ? `The rest is ${LEFT_OUT.slice(1, -1)}.` : remark };
}

// `said` is what a tool said of the line, if anything.
function drawLine(tokens, number, said) {
  const drawToken = ([kind, text]) => (kind ? make("span", { className: `token-${kind}` }, text) : text);
  const code = make("code");
  tokens.forEach((token) => code.append(drawToken(token)));
  const line = make("div", { className: said === undefined ? "line" : "line marked" }, code, said && make("p", {}, said));
  line.dataset.line = number;
  return line;
}

function drawSource(file) {
  const { lines, remark } = sourceOf(file);
  const source = make("div", { className: "source" });
  lines.forEach((tokens, index) => source.append(drawLine(tokens, index + 1, file.marks.get(index + 1))));
  const beyond = [...file.marks].filter(([line]) => line > lines.length || line < 1);
  return make("div", {}, source, remark && quiet(remark),
    ...beyond.map(([line, said]) => make("p", { className: "mistake" }, `Line ${line}: ${said}`)));
}

// One line between its neighbours, or nothing if the page does not have it.
function drawExcerpt(file, number) {
  const { lines } = sourceOf(file);
  if (!lines[number - 1]) return null;
  const numbers = [number - 1, number, number + 1].filter((near) => lines[near - 1]);
  return make("div", { className: "source" },
    ...numbers.map((near) => drawLine(lines[near - 1], near, near === number ? "" : undefined)));
}

function fateOf(file) {
  if (file.fate === "renamed") return badge("passed", `graded as ${file.name}`);
  if (file.fate === "used") return badge("passed", "used");
  return file.fate === "litter" ? badge("quiet", "ignored") : badge("skipped", "not used");
}

function drawFile(file, isOpen) {
  const marks = file.marks.size > 0 && badge("failed", `${counted(file.marks.size, "line")} marked`);
  const heading = [make("b", {}, file.path), " ", fateOf(file), " ", marks];
  const element = file.text || file.isCut
    ? lazyDetails({ className: "file", open: isOpen }, make("summary", {}, ...heading), () => drawSource(file))
    : make("div", { className: "file" }, ...heading);
  element.dataset.file = file.place;
  return element;
}

function drawUpload(sheet, title, opensFiles) {
  if (!sheet.upload) return make("div", {}, make("h3", {}, title), quiet(LEFT_OUT));
  const { count, files } = sheet.upload;
  // With more than a few open, the list itself would be lost.
  const few = files.filter((file) => file.text).length <= 3;
  const isOpen = (file) => opensFiles && (few || file.marks.size > 0);
  return make("div", {}, make("h3", {}, `${title}: ${counted(count, "file")}`),
    ...files.map((file) => drawFile(file, isOpen(file))),
    count > files.length && quiet(`and ${count - files.length} more, which are not listed`));
}

function drawFiles(sheet) {
  if (sheet.work === sheet) return [drawUpload(sheet, isPackage ? "Source" : "Handed in", true)];
  const graded = drawUpload(sheet.work, `Handed in by ${sheet.work.label}`, true);
  return sheet.upload?.count ? [graded, drawUpload(sheet, "Their own upload, which was not graded", false)] : [graded];
}
