import { drawCharts } from "./charts.js";
import { setUpDecisions } from "./decisions.js";
import { setUpKeys } from "./keys.js";
import { setUpTracing } from "./tracing.js";
import { setUpUploads } from "./uploads.js";
import { setUpViewers } from "./viewer.js";

for (const select of document.querySelectorAll("[data-navigates]")) {
  select.addEventListener("change", () => location.assign(select.value));
}
// The latest period is on the right. A table that need not scroll sideways keeps its head in sight.
for (const table of document.querySelectorAll(".years")) {
  const frame = table.parentElement;
  new ResizeObserver(() => frame.classList.toggle("fits", table.offsetWidth <= frame.offsetWidth)).observe(frame);
  frame.scrollLeft = table.scrollWidth;
}
// A wide table takes smaller type, and then room from its page, before any of its numbers is cut off.
for (const grid of document.querySelectorAll(".grid")) {
  const lacking = () => grid.offsetWidth - grid.parentElement.offsetWidth;
  if (lacking() > 0) grid.classList.add("wide");
  if (lacking() > 0) document.body.style.setProperty("--ceded", `min(${lacking() + 2}px, 18vw)`);
}
setUpViewers(document);
setUpKeys();
setUpDecisions();
setUpUploads();
const trace = setUpTracing();
addEventListener("load", () => drawCharts(trace));
