
// A heading sorts its table. A cell sorts by its first number; those without one go last.
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const rising = heading.getAttribute("aria-sort") !== "ascending";
    const body = heading.closest("table").tBodies[0];
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (cell) => parseFloat(cell.replace(/[,<>]/g, ""));
    const isNumber = (cell) => cell.trim() !== "" && !isNaN(cell);
    const order = (a, b) => {
      const sign = rising ? 1 : -1;
      if (!("numbers" in heading.dataset) && !(isNumber(a) && isNumber(b))) {
        return sign * a.localeCompare(b, "en", { numeric: true });
      }
      return isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0;
    };
    body.append(...[...body.rows].sort((a, b) => order(text(a), text(b))));
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
  });
}
