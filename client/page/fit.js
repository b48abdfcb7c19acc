// Sizes letters so that every name is shown whole, be there 2 or 200. The style sheet applies the
// `--scale` that is set here.

const SMALLEST = 0.15;

/** Makes the letters as large as lets all of a box's text be seen. @param {HTMLElement} box */
export function shrinkToFit(box) {
  refit(box, () => {
    for (let scale = 1; scale > SMALLEST; scale *= 0.94) {
      box.style.setProperty("--scale", String(scale));
      if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) return;
    }
  });
}

/** Lays rows out in as many columns as gives the largest letters. @param {HTMLElement} list */
export function fitColumns(list) {
  refit(list, () => {
    const count = list.children.length;
    list.style.setProperty("--scale", "1");
    list.classList.add("measured");
    const style = getComputedStyle(list);
    const [em, gap] = [style.fontSize, style.rowGap].map(parseFloat);
    const { width, height } = list.children[0].getBoundingClientRect();
    list.classList.remove("measured");

    const scaleFor = (/** @type {number} */ columns) =>
      Math.min(
        1,
        (0.96 * list.clientWidth) / (columns * (width + gap)), // Small letters are a little wider.
        list.clientHeight / (Math.ceil(count / columns) * (height + gap)),
      );
    let best = 1;
    for (let columns = 2; columns <= count; columns += 1) {
      if (scaleFor(columns) > scaleFor(best)) best = columns;
    }
    list.style.setProperty("--scale", String(scaleFor(best)));
    list.style.setProperty("--rows", String(Math.ceil(count / best)));
    list.style.setProperty("--widest", `${width / em}em`);
  });
}

/**
 * Measuring is slow, so it waits for a change.
 * @param {HTMLElement} box
 * @param {() => void} fit
 */
function refit(box, fit) {
  const key = () => [box.clientWidth, box.clientHeight, box.textContent].join();
  if (box.children.length === 0 || box.dataset.fitted === key()) return;
  fit();
  box.dataset.fitted = key();
}
