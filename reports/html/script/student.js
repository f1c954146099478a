// One student's view: their grade and tests beside their files.

const dialog = document.querySelector("dialog");

// `keys` may choose one test, or a file and a line. Whatever was chosen for another student is dropped.
function showStudent(sheet, keys = {}) {
  const id = sheet?.id ?? "";
  const stale = address().student === id ? [] : [...testListKeys, "file", "line"];
  go({ student: id, ...Object.fromEntries(stale.map((key) => [key, ""])), ...keys });
  showChosenLine();
}

function drawLateness(sheet) {
  if (!sheet.late || sheet.raw === null) return null;
  return make("p", { id: "lateness" }, badge("skipped", "late"), ` Raw score ${sheet.raw}, penalty ${sheet.penalty}`);
}

function drawPreface(sheet) {
  const drawFinding = ({ text, holds }) => make("p", { className: holds ? "hint holds" : "hint" }, text);
  const parts = [
    drawLateness(sheet), ...sheet.findings.map(drawFinding), sheet.promise && drawTerms(sheet), ...drawBuildLogs(sheet),
  ];
  $("preface").replaceChildren(...parts.filter(Boolean));
}

// Whether the files lie beside the tests, and scroll by themselves.
const hasTwoPanes = () => getComputedStyle($("files")).overflowY === "auto";

function showChosenLine() {
  const { file: place, line } = address();
  const file = [...$("files").querySelectorAll("details.file")].find((element) => element.dataset.file === place);
  if (!file) return;
  if (!file.open) file.firstChild.click();
  (file.querySelector(`[data-line="${Number(line)}"]`) ?? file).scrollIntoView({ block: "center" });
}

const drawWhoseView = whenChanged(["student"], (sheet) => {
  if (!sheet) {
    dialog.close();
    return;
  }
  const standing = sheet.promise ? `promise ${promiseWords[sheet.promise.status]}` : scoreOf(sheet);
  $("whose").textContent = `${sheet.label}: ${standing}`;
  $("feedback").hidden = !sheet.feedback;
  $("feedback").href = sheet.feedback;
  drawPreface(sheet);
  drawEditor(sheet);
  $("files").replaceChildren(...drawFiles(sheet));
  if (!dialog.open) dialog.showModal();
  for (const pane of [$("results"), $("files"), $("files").parentNode]) pane.scrollTop = 0;
  if (hasTwoPanes()) $("files").querySelector(".marked")?.scrollIntoView({ block: "center" });
});

const followLine = whenChanged(["student", "file", "line"], showChosenLine);

function drawStudentView() {
  const { student } = address();
  const sheet = sheets.find((candidate) => candidate.id === student);
  if (sheet) drawTests(sheet);
  drawWhoseView(sheet);
  followLine();
  const place = listed.indexOf(sheet);
  for (const [button, step] of [[$("previous"), -1], [$("next"), 1]]) {
    const neighbour = place < 0 ? undefined : listed[place + step];
    button.disabled = !neighbour;
    button.onclick = () => showStudent(neighbour, { test: address().test ?? "" });
  }
}

function setUpStudentView() {
  $("close").onclick = () => showStudent(null);
  $("to-files").onclick = () => ($("files").querySelector(".marked") ?? $("files")).scrollIntoView({ block: "center" });
  dialog.oncancel = () => showStudent(null);
  // A browser may close it with no cancel event, if Escape is the first key since the page was loaded.
  dialog.onclose = () => {
    if (!dialog.open && sheets.some((sheet) => sheet.id === address().student)) showStudent(null);
  };
}
