// A click on a number opens its page in the panel, and puts it in the address so that the link can be shared.
import { ask, say } from "./server.js";
import { setUpViewers } from "./viewer.js";

export function choose(facts) {
  for (const link of document.querySelectorAll("[data-facts]")) {
    link.classList.toggle("chosen", link.dataset.facts === facts && !link.closest(".sum"));
  }
}

export function setUpTracing() {
  const panel = document.getElementById("trace");
  if (!panel) return null;
  let latest = 0;

  async function trace(facts, part = "") {
    const turn = ++latest;
    const url = new URL(location);
    for (const [name, value] of Object.entries({ fact: facts, part })) {
      value ? url.searchParams.set(name, value) : url.searchParams.delete(name);
    }
    choose(facts);
    try {
      const html = facts ? await (await ask(`/trace${url.search}`)).text() : "";
      if (turn !== latest) return;
      panel.innerHTML = html; // the server's own template, which has escaped the report's text
      history.replaceState(null, "", url);
      setUpViewers(panel);
      document.querySelector("main a.chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    } catch (error) {
      say(error.message, { failed: true });
    }
  }

  const current = () => new URL(location).searchParams.get("fact") ?? "";
  choose(current());
  document.querySelector("main a.chosen")?.scrollIntoView({ block: "center", inline: "nearest" });
  addEventListener("click", (event) => {
    const link = event.target.closest("[data-facts]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      trace(link.dataset.facts);
    } else if (event.target.closest("[data-closes]")) trace("");
  });
  panel.addEventListener("change", (event) => trace(current(), event.target.value));
  return trace;
}
