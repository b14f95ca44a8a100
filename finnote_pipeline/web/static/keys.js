// An element with data-key answers to that key. J and K walk a list, and the arrows a table's numbers.
const STEPS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

export function setUpKeys() {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input:not([type=radio], [type=checkbox]), select")) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const key = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (press(key) || walk(key) || step(key, event.target)) event.preventDefault();
  });
}

function press(key) {
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key && each.offsetParent);
  if (target?.type === "search") target.focus();
  else target?.click();
  return target;
}

function walk(key) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const row = rows[rows.indexOf(document.activeElement) + { j: 1, k: -1 }[key]];
  row?.focus();
  return row;
}

function step(key, focused) {
  const from = document.querySelector("td a.chosen");
  if (!from || !STEPS[key] || focused.matches(".pages")) return false;
  const [dx, dy] = STEPS[key];
  const here = from.closest("td").getBoundingClientRect();
  const ahead = [...from.closest("table").querySelectorAll("[data-facts]")].flatMap((link) => {
    const there = link.closest("td").getBoundingClientRect();
    const [x, y] = [there.right - here.right, there.top - here.top];
    const [along, aside] = dx ? [x * dx, Math.abs(y)] : [y * dy, Math.abs(x)];
    return along > 1 ? [{ link, distance: along + 100 * aside }] : [];
  });
  const next = ahead.sort((a, b) => a.distance - b.distance)[0]?.link;
  next?.focus();
  next?.click();
  return true;
}
