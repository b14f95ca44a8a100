// Pictures of pages, drawn again at a higher resolution as they are enlarged.
const ZOOMS = [2, 3, 4, 6];
const LARGEST_AT_FIRST = 1.7; // pixels to a point, unless the print needs more

export function setUpViewers(root) {
  for (const viewer of root.querySelectorAll(".viewer")) {
    const pane = viewer.querySelector(".pages");
    const figures = [...pane.querySelectorAll("figure")];
    const fitting = () => (pane.offsetWidth - 16) / Math.max(...figures.map((figure) => figure.dataset.width));
    let scale = 1;

    const resize = (to) => {
      const factor = (to = Math.min(Math.max(to, 0.3), 6)) / scale;
      const [x, y] = [pane.scrollLeft + pane.clientWidth / 2, pane.scrollTop + pane.clientHeight / 2];
      scale = to;
      const zoom = ZOOMS.find((each) => each >= scale * devicePixelRatio) ?? ZOOMS.at(-1);
      for (const figure of figures) {
        figure.style.width = `${figure.dataset.width * scale}px`;
        const picture = figure.querySelector("img");
        if (zoom > (picture.dataset.zoom ?? 0)) picture.src = `${picture.dataset.src}?zoom=${(picture.dataset.zoom = zoom)}`;
      }
      pane.scrollTo(x * factor - pane.clientWidth / 2, y * factor - pane.clientHeight / 2);
    };

    const span = Number(viewer.dataset.span);
    const wanted = span ? (pane.offsetWidth - 48) / span : fitting();
    const legible = Number(viewer.dataset.legible);
    // Slightly smaller print is better than a table whose last column is out of sight.
    resize(wanted < 0.85 * legible ? legible : Math.min(wanted, Math.max(legible, LARGEST_AT_FIRST)));
    pane.scrollTo((pane.scrollWidth - pane.clientWidth) / 2, 0);
    reveal(pane.querySelector(".focus"));
    for (const button of viewer.querySelectorAll("[data-zoom]:not(img)")) {
      button.addEventListener("click", () => {
        resize(button.dataset.zoom === "fit" ? fitting() : scale * button.dataset.zoom);
        reveal(pane.querySelector(".chosen"));
      });
    }
    pane.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      resize(scale * (event.deltaY < 0 ? 1.1 : 0.9));
    });
  }
}

// Scrolls the pane alone, and sideways no more than it must.
export function reveal(mark) {
  if (!mark) return;
  const pane = mark.closest(".pages");
  const [box, frame] = [mark.getBoundingClientRect(), pane.getBoundingClientRect()];
  const left = Math.min(box.left - frame.left - 12, 0) + Math.max(box.right - frame.left - pane.clientWidth + 24, 0);
  pane.scrollBy(box.width > pane.clientWidth - 36 ? box.left - frame.left - 6 : left, box.top - frame.top - Math.max((frame.height - box.height) / 2, 48));
}
