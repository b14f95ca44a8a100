const token = document.querySelector("meta[name=token]").content;

// The answer, or an error with the server's one line.
export async function ask(url, body) {
  const options = body === undefined ? {} : { method: "POST", body, headers: { "x-finnote-token": token } };
  const response = await fetch(url, options).catch(() => {
    throw new Error("finnote browse is not running");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export function say(text, { failed = false, undo = null } = {}) {
  const flash = document.getElementById("flash");
  flash.hidden = false;
  flash.classList.toggle("failed", failed);
  flash.classList.toggle("accepted", !failed);
  flash.querySelector("span").textContent = text;
  const button = flash.querySelector("button");
  button.hidden = !undo;
  if (undo) Object.assign(button.dataset, undo);
}
