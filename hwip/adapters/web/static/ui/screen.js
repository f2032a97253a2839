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

/** @param {string} selector */
export const inSight = (selector) =>
  [...document.querySelectorAll(selector)].filter((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });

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
  const asking = inSight(".question.open");
  const held = asking.find((card) => card.contains(document.activeElement)) ?? asking[0];
  return held ?? inSight(scrollY > 0 ? "main article" : ".thread article").at(0);
}

/** @param {number} ms */
function releaseIn(ms) {
  clearTimeout(releaseTimer);
  releaseTimer = setTimeout(release, ms);
}

function release() {
  pressed = false;
  queueMicrotask(draw);
}

addEventListener("pointerdown", () => {
  pressed = true;
  releaseIn(LONGEST_PRESS_MS);
});
addEventListener("pointerup", () => releaseIn(CLICK_DELAY_MS));
addEventListener("pointercancel", () => releaseIn(0));
addEventListener("click", release);
