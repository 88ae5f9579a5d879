const LEAST_TYPE = 22; // pixels, on a slide 720 high
const PAGE_TURNS = { PageDown: "next", " ": "next", PageUp: "prev" };

function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

// Fonts differ between machines, so the size of the type is settled here, with each option open.
function fit(box) {
  let size = parseFloat(getComputedStyle(box).fontSize);
  const shrink = () => {
    while (size > LEAST_TYPE && overflows(box)) box.style.fontSize = `${(size -= 2)}px`;
  };
  shrink();
  for (const option of box.querySelectorAll("details")) {
    option.open = true;
    shrink();
    option.open = false;
  }
}

async function start() {
  // The speaker's window lacks the style that hides this second copy of each formula.
  for (const copy of document.querySelectorAll(".notes mjx-assistive-mml")) copy.remove();
  for (const fold of document.querySelectorAll(".notes details")) {
    fold.removeAttribute("name");
    fold.open = true;
  }
  document.querySelectorAll(".body, .beside").forEach(fit);
  document.body.classList.remove("measuring");
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0.02,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    controlsTutorial: false,
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
  Reveal.on("slidechanged", () => document.activeElement.blur());
}

// A slider keeps the arrow keys, but must not swallow a presenter's remote control.
document.addEventListener("keydown", (event) => {
  if (event.target.matches("summary") && event.key === " ") event.stopPropagation();
  if (!event.target.matches("input[type=range]")) return;
  event.stopPropagation();
  if (event.key in PAGE_TURNS) {
    event.preventDefault();
    Reveal[PAGE_TURNS[event.key]]();
  }
}, { capture: true });

window.MathJax = {
  options: { enableMenu: false },
  svg: { fontCache: "local" }, // so that a formula still draws when copied to the speaker's window
  startup: { pageReady: () => MathJax.startup.defaultPageReady().then(start) },
};
