// A decision's effect is always shown first. Any change to the form takes that back.
import { ask, say } from "./server.js";
import { choose } from "./tracing.js";
import { reveal } from "./viewer.js";

const send = async (report, decision) => (await ask(`/reports/${report}/decisions`, JSON.stringify(decision))).json();
const reviewer = () => localStorage.reviewer || document.querySelector("meta[name=login]").content;

export function setUpDecisions() {
  if (sessionStorage.flash) say(...JSON.parse(sessionStorage.flash));
  delete sessionStorage.flash;
  addEventListener("click", (event) => {
    const button = event.target.closest("[data-undo]");
    if (button) undo(button);
  });
  const form = document.querySelector("form.decide");
  if (form) setUpForm(form);
}

function leave(to, ...flash) {
  sessionStorage.flash = JSON.stringify(flash);
  const here = location.pathname + location.search;
  (to ?? here) === here ? location.reload() : location.assign(to);
  scrollTo(0, 0);
}

async function undo(button) {
  const { undo: id, back } = button.dataset;
  button.disabled = true;
  try {
    const answer = await send(id.split("-")[0], { action: "undo", subjects: [id], reason: "withdrawn", reviewer: reviewer() });
    leave(back, `Undone. ${answer.effect.join(" ")}`);
  } catch (error) {
    say(error.message, { failed: true });
    button.disabled = false;
  }
}

// The fields that were changed. A table's headings go together, one for each column.
function typed(fields) {
  const options = {};
  const controls = [...(fields?.querySelectorAll("input, select") ?? [])];
  const changed = new Set(controls.filter((each) => each.value !== (each.defaultValue ?? "")).map((each) => each.name));
  for (const { name, value } of controls) if (changed.has(name)) (options[name] ??= []).push(value);
  return options;
}

function setUpForm(form) {
  const { report, reading, subject } = form.dataset;
  const { reason, save } = form.elements;
  const effect = form.querySelector(".effect");
  const chosen = () => form.querySelector("[name=choice]:checked");
  const fieldsOf = (choice) => choice.dataset.fields && form.querySelector(`.${choice.dataset.fields}`);
  let picked = "";
  let previewed = null; // what was last tried, without the reason
  form.elements.reviewer.value = reviewer();

  function decision() {
    const { action, subjects, options, shown } = chosen().dataset;
    const given = options ? JSON.parse(options) : typed(fieldsOf(chosen()));
    return { action, subjects: (subjects || picked).split(" ").filter(Boolean), reading, options: given, shown: shown?.split(" ") ?? [] };
  }

  function show(text, { failed = false, ready = false } = {}) {
    effect.textContent = text;
    effect.classList.toggle("failed", failed);
    save.textContent = ready ? "Save" : "Show the effect";
    save.disabled = false;
    if (!ready) previewed = null;
  }

  async function preview() {
    const tried = JSON.stringify(decision());
    const isCurrent = () => tried === JSON.stringify(decision());
    show("Working out the effect…");
    save.disabled = true;
    try {
      const answer = await send(report, { ...decision(), reason: "trial", reviewer: reviewer(), dry_run: true });
      if (!isCurrent()) return;
      show([answer.effect.join(" "), ...answer.changes].join("\n"), { ready: true });
      previewed = tried;
      reason.focus();
    } catch (error) {
      if (isCurrent()) show(error.message.replaceAll("--", ""), { failed: true });
    }
  }

  async function store() {
    if (!reason.reportValidity() || !form.elements.reviewer.reportValidity()) return;
    localStorage.reviewer = form.elements.reviewer.value;
    save.disabled = true;
    try {
      const answer = await send(report, { ...decision(), reason: reason.value, reviewer: reviewer() });
      const next = answer.causes.includes(subject) ? subject : answer.causes[0];
      const undoing = { undo: answer.decision, back: location.pathname + location.search };
      leave(subject ? `/review${next ? `/${next}` : ""}` : null, `Saved. ${answer.effect.join(" ")}`, { undo: undoing });
    } catch (error) {
      show(error.message, { failed: true });
    }
  }

  function pick(link) {
    picked = link.dataset.facts.split(",")[0];
    choose(link.dataset.facts);
    form.querySelector(".picked").textContent = link.textContent;
    for (const mark of document.querySelectorAll(".pages rect")) mark.classList.toggle("chosen", mark.dataset.fact === picked);
    reveal(document.querySelector(".pages .chosen"));
    if (chosen() && !chosen().dataset.subjects) show("");
  }

  form.noValidate = true;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (chosen()) previewed === JSON.stringify(decision()) ? store() : preview();
  });
  form.addEventListener("input", ({ target }) => {
    if (target.closest(".confirm")) return;
    show("");
    if (target.closest(".profile")) form.querySelector("[data-fields=profile]").checked = true;
    if (target.name !== "choice") return;
    for (const fields of form.querySelectorAll(".fields")) fields.hidden = fields !== fieldsOf(target);
    fieldsOf(target) ? fieldsOf(target).querySelector("input").focus() : preview();
  });
  const numbers = [...document.querySelectorAll(".reading .grid [data-facts]")];
  for (const link of numbers) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      pick(link);
    });
  }
  const wanted = new URL(location).searchParams.get("fact");
  const first = numbers.find((link) => link.dataset.facts.split(",").includes(wanted)) ?? numbers.find((link) => link.closest(".marked")) ?? numbers[0];
  if (first) pick(first);
  if (innerWidth > 900 && !document.querySelector(".sum table")) first?.scrollIntoView({ block: "center", inline: "nearest" });
}
