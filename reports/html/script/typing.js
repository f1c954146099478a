// What staff have typed, cell by cell, in the browser's storage. The rules:
// - Typing belongs to one run's report at one address. Each cell has a key of its own, so two tabs lose nothing.
// - What was typed on an earlier report at this address is stale. It counts for nothing until staff take it up.
// - A stale cell that this report's table has too has been graded with, and is forgotten.

const storagePrefix = `usbox ${JSON.stringify([location.pathname, document.title])} `;
const thisRun = data.tables?.run;

// By key. Each has a run, a table's name, a subject, a column, a text and whether it has been saved in a file.
const typed = new Map();
let storageFails = false;

const keyOf = ({ run, table, subject, column }) => storagePrefix + JSON.stringify([run, table, subject, column]);
const isStale = (cell) => cell.run !== thisRun;

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // It is full, or the browser forbids it.
    storageFails = true;
  }
}

function keepTyped(cell) {
  typed.set(keyOf(cell), cell);
  withStorage((storage) => storage.setItem(keyOf(cell), JSON.stringify(cell)));
}

function forgetTyped(cell) {
  typed.delete(keyOf(cell));
  withStorage((storage) => storage.removeItem(keyOf(cell)));
}

// Calls `onChange` when another tab types.
function loadTyping(onChange) {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) {
      if (key.startsWith(storagePrefix)) typed.set(key, JSON.parse(storage.getItem(key)));
    }
  });
  let timer;
  addEventListener("storage", ({ key, newValue }) => {
    // A newer report forgets cells that this one still needs.
    if (key?.startsWith(storagePrefix) && newValue !== null) {
      typed.set(key, JSON.parse(newValue));
      // Saving touches every cell.
      clearTimeout(timer);
      timer = setTimeout(onChange, 50);
    }
  });
}
