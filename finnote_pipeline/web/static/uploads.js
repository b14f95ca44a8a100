import { ask, say } from "./server.js";

const POLL = 500; // milliseconds

export function setUpUploads() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    upload([...event.dataTransfer.files]);
  });
  document.getElementById("files")?.addEventListener("change", (event) => upload([...event.target.files]));
  follow();
}

async function upload(files) {
  const refused = [];
  for (const [at, file] of files.entries()) {
    say(`Copying ${file.name} (${at + 1} of ${files.length})…`);
    await ask(`/uploads?name=${encodeURIComponent(file.name)}`, file).catch((error) => refused.push(`${file.name}: ${error.message}.`));
  }
  if (refused.length) sessionStorage.flash = JSON.stringify([refused.join(" "), { failed: true }]);
  location.assign("/add");
}

function follow() {
  const list = document.getElementById("uploads");
  if (!list?.querySelector("[data-busy]")) return;
  setTimeout(async () => {
    try {
      list.innerHTML = await (await ask("/uploads")).text();
      follow();
    } catch (error) {
      say(error.message, { failed: true });
    }
  }, POLL);
}
