// Draws what never changes, and then follows the address.

function foldLongLists() {
  for (const list of document.querySelectorAll("[data-fold]")) {
    pager(list, { first: Number(list.dataset.fold), then: 500 }, (item) => item)([...list.children]);
  }
}

function sayWhatIsLeftOut() {
  const words = {
    sources: "the ends of the longest sources",
    sheets: "some notes, lists of files or build logs",
    tests: "some tests' inputs",
    failures: "the output of some failures, which is in results.json",
  };
  const missing = Object.keys(words).filter((part) => data.isShortOf[part]).map((part) => words[part]);
  if (missing.length > 0) {
    document.querySelector("header").append(make("p", { id: "left-out" }, `To stay small, this page leaves out ${missing.join("; ")}.`));
  }
}

// Each of these returns the function that draws the page from its address.
function setUpSuite() {
  drawPreface(sheets[0]);
  return () => drawTests(sheets[0]);
}

function setUpClass() {
  if (isPackage) {
    drawPromises();
  } else {
    drawReviewQueue();
    if (staffTables) setUpMarking();
    drawClusters();
  }
  $("rates")?.addEventListener("click", ({ target }) => {
    if (target.matches(".link")) showSubset({ fails: target.textContent });
  });
  const drawGrid = setUpGrid();
  setUpStudentView();
  return () => {
    drawGrid();
    drawStudentView();
  };
}

foldLongLists();
sayWhatIsLeftOut();
followControls();
const drawPage = data.kind === "run" ? setUpSuite() : setUpClass();
addEventListener("popstate", drawPage);
drawPage();

// A link to some of the students opens on them.
const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
if (isNewVisit && gridKeys.some((key) => key in address())) {
  $("students")?.scrollIntoView();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea")) {
    event.preventDefault();
    (document.querySelector("dialog[open] #test-search") ?? $("student-search") ?? $("test-search")).focus();
  }
});
