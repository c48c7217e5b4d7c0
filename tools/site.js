// What the site adds to Quarto's scripts.

/** Search results, with the API's page or section first if the query is a public name. */
function namesFirst(query, results) {
  const bare = text => text.trim().replace(/^@?(cl|cgp_lit|widgets)\.|\(\)?$/g, "");
  const nameOf = entry => bare(entry.title) + (entry.section ? `.${entry.section}` : "");
  const api = window.searchIndex.filter(entry => entry.href.startsWith("reference/api/"));
  const exact = api.filter(entry => nameOf(entry) === bare(query));
  const close = api.filter(entry => nameOf(entry).toLowerCase() === bare(query).toLowerCase());
  const first = [...new Set([...exact, ...close])].map(item => ({ item }));
  return [...first, ...results.filter(result => !first.some(({ item }) => item.href === result.item.href))];
}

(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const width = element => element.getBoundingClientRect().width;
  const SMALLEST_MATHS = 0.7; // of the usual size; a formula that is still too wide scrolls
  const SENTENCE = 28; // characters in a table's cell, from which it counts as prose
  const FEW_COLUMNS = 8; // a table with more, and no prose, scrolls instead of becoming cards

  /** Put an element in a box that scrolls sideways if it has to. */
  function box(element, tag) {
    const wrapper = Object.assign(document.createElement(tag), { className: "scrolls" });
    element.replaceWith(wrapper);
    wrapper.append(element);
    return wrapper;
  }

  /** Give each cell its column's name, which it shows when its row is laid out as a card. */
  function canStack(table) {
    const [head, ...more] = table.tHead?.rows ?? [];
    const cells = all("tbody :is(th, td)", table);
    const hasProse = cells.some(cell => cell.textContent.trim().length >= SENTENCE);
    if (!head || (head.cells.length > FEW_COLUMNS && !hasProse)) return false;
    if ([...table.rows].some(row => row.cells.length !== head.cells.length)) return false;
    for (const cell of cells) {
      const names = [head, ...more].map(row => row.cells[cell.cellIndex].textContent.trim());
      cell.dataset.column = names.join(" ").trim();
    }
    return true;
  }

  const tables = all("main table").filter(table => !table.closest(".cl-widget"));
  tables.forEach(table => box(table, "div"));
  const stackable = tables.filter(canStack);
  const formulas = all("main math").filter(formula => !formula.closest("table"));

  function fit() {
    stackable.forEach(table => table.classList.remove("stacked"));
    formulas.forEach(formula => (formula.style.fontSize = ""));
    const wide = stackable.filter(table => width(table) > width(table.parentElement) + 1);
    const shares = formulas.map(formula => width(formula.closest("p, li, dd, summary, div, main")) / width(formula));
    wide.forEach(table => table.classList.add("stacked"));
    formulas.forEach((formula, n) => {
      if (!(shares[n] < 1)) return;
      formula.style.fontSize = `${Math.max(0.97 * shares[n], SMALLEST_MATHS)}em`;
      if (!formula.parentElement.matches(".scrolls")) box(formula, "span");
    });
  }

  fit();
  addEventListener("resize", fit);
  document.addEventListener("toggle", fit, true); // a folded answer has opened
})();
