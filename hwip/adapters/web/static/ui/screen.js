import { patch } from "./dom.js";

/** @import { Child } from "./dom.js" */

const LONGEST_PRESS_MS = 5000;
/** A touch's click can come this long after the finger lifts. */
const CLICK_DELAY_MS = 120;
const NEAR_END_PX = 80;

/** @type {() => Child} */
let describe = () => null;
let due = false;
let pressed = false;
let releaseTimer = 0;

/**
 * Makes `view` what the page shows.
 * @param {() => Child} view
 */
export function show(view) {
  describe = view;
  redraw();
}

/** Draws again soon, but never while a finger is down. */
export function redraw() {
  if (!due) queueMicrotask(draw);
  due = true;
}

/** @param {number} ms */
export const redrawIn = (ms) => setTimeout(redraw, ms);

export const scrollToEnd = () => scrollTo(0, document.documentElement.scrollHeight);

function draw() {
  if (pressed || !due) return;
  due = false;
  const focused = document.activeElement;
  const page = document.querySelector("main");
  const follow = page?.hasAttribute("data-follow") && isAtEnd();
  const anchor = findAnchor();
  const top = anchor?.getBoundingClientRect().top ?? 0;

  patch(/** @type {Element} */ (document.getElementById("app")), describe());

  if (follow && page?.isConnected) scrollToEnd();
  else if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
  if (focused && !focused.isConnected && document.activeElement === document.body) {
    document.querySelector("main")?.focus({ preventScroll: true });
  }
}

const isAtEnd = () => document.documentElement.scrollHeight - scrollY - innerHeight < NEAR_END_PX;

/** What the reader is looking at, which must stay put when something arrives above it. */
function findAnchor() {
  const cards = [...document.querySelectorAll("main article")];
  const visible = cards.filter((card) => {
    const { top, bottom } = card.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  const asking = visible.filter((card) => card.matches(".question.open"));
  const held = asking.find((card) => card.contains(document.activeElement)) ?? asking[0];
  return held ?? (scrollY > 0 || document.querySelector(".thread") ? visible[0] : undefined);
}

/** @param {number} ms */
function releaseIn(ms) {
  clearTimeout(releaseTimer);
  releaseTimer = setTimeout(() => {
    pressed = false;
    draw();
  }, ms);
}

addEventListener("pointerdown", () => ((pressed = true), releaseIn(LONGEST_PRESS_MS)), true);
addEventListener("pointerup", () => releaseIn(CLICK_DELAY_MS), true);
addEventListener("pointercancel", () => releaseIn(0), true);
addEventListener("click", () => ((pressed = false), queueMicrotask(draw)));
