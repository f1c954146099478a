// All that the reader has chosen lives after the # of the page's address, and the page is drawn from that alone.
// So a reload, Back and a link all show the same thing. A key with its default value is left out.

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// Sets some keys, removes those that are given as "", and draws the page.
function go(changes, { replaces = false } = {}) {
  const entries = Object.entries({ ...address(), ...changes }).filter(([, value]) => value !== "");
  const hash = `#${new URLSearchParams(entries)}`;
  if (hash !== (location.hash || "#")) {
    history[replaces ? "replaceState" : "pushState"](null, "", hash);
  }
  drawPage();
}

// Gives a select these options, and returns the one that the address chooses. The first is the default.
function choiceOf(select, options) {
  if (options.join() !== [...select.options].map((option) => option.value).join()) {
    select.replaceChildren(...options.map((option) => new Option(option)));
  }
  select.selectedIndex = Math.max(options.indexOf(address()[select.name]), 0);
  return select.value;
}

// Shows the address's text in a search box, and returns it.
function searchOf(input) {
  const text = address()[input.name] ?? "";
  if (input.value !== text) input.value = text;
  return text;
}

function followControls() {
  for (const select of document.querySelectorAll("select[name]")) {
    select.onchange = () => go({ [select.name]: select.selectedIndex === 0 ? "" : select.value });
  }
  for (const input of document.querySelectorAll("input[name]")) {
    // A search is one step of the history, however many keys it takes.
    input.oninput = () => go({ [input.name]: input.value }, { replaces: input.name in address() && input.value !== "" });
  }
}

// Returns a function that calls `draw` only if one of these keys has changed, which keeps the focus and what was
// unfolded where the change is elsewhere.
function whenChanged(keys, draw) {
  let drawn;
  return (...values) => {
    const now = address();
    const wanted = JSON.stringify(keys.map((key) => now[key]));
    if (wanted !== drawn) {
      drawn = wanted;
      draw(...values);
    }
  };
}
