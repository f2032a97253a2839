import { explain, t } from "../text/say.js";
import { h } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { redraw } from "./screen.js";

/**
 * @import { Child } from "./dom.js"
 * @import { Icon } from "./icons.js"
 */

/** @type {{text: string, failed: boolean} | undefined} */
let toast;
let toastTimer = 0;
let spoken = "";
/** @type {{title: string, body: () => Child, tall: boolean} | undefined} */
let sheet;

/**
 * @param {string} text
 * @param {boolean} [failed]
 */
export function tell(text, failed = false) {
  toast = { text, failed };
  clearTimeout(toastTimer);
  toastTimer = setTimeout(dropToast, failed ? 8000 : 2500);
  redraw();
}

function dropToast() {
  toast = undefined;
  redraw();
}

/**
 * For screen readers only.
 * @param {string} text
 */
export function announce(text) {
  spoken = text;
  redraw();
}

/**
 * Does what the user asked for, and tells them if it fails. Resolves to whether it worked.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
    return true;
  } catch (error) {
    tell(explain(error), true);
    return false;
  } finally {
    redraw();
  }
}

/** @param {string} text */
export const copy = (text) =>
  navigator.clipboard.writeText(text).then(
    () => tell(t("copied")),
    () => tell(t("error.copy"), true),
  );

/**
 * @param {string} title
 * @param {() => Child} body
 * @param {{tall?: boolean}} [options]
 */
export function openSheet(title, body, { tall = false } = {}) {
  sheet = { title, body, tall };
  redraw();
}

export const closeSheet = () => document.querySelector("dialog")?.close();

/**
 * Asks before something that cannot be undone.
 * @param {{title: string, text: string, verb: string}} wording
 * @param {() => unknown} action
 */
export function confirmFirst({ title, text, verb }, action) {
  const go = () => {
    closeSheet();
    attempt(action);
  };
  openSheet(title, () => [
    h("p.muted", null, text),
    h(
      "div.buttons",
      null,
      h("button.button", { onclick: closeSheet }, t("cancel")),
      h("button.button.danger.solid", { onclick: go }, verb),
    ),
  ]);
}

/**
 * @param {Icon} name
 * @param {string} title
 * @param {Child} text
 */
export const emptyView = (name, title, text) =>
  h("div.empty", null, h("div.emblem", null, icon(name)), h("h2", null, title), h("p", null, text));

/**
 * A sentence in which `backticks` mark a command.
 * @param {string} text
 */
export const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h("code.command", null, part) : part));

export function overlays() {
  const toasts = h(
    "div.toasts",
    { role: "status" },
    toast && h("p.toast", { class: toast.failed && "failed" }, withCode(toast.text)),
  );
  return [
    h("div.unseen", { "aria-live": "polite" }, spoken),
    // A modal dialog covers everything outside it.
    sheet ? sheetView(sheet, toasts) : toasts,
  ];
}

/**
 * @param {NonNullable<typeof sheet>} shown
 * @param {Child} toasts
 */
const sheetView = (shown, toasts) =>
  h(
    "dialog.sheet",
    {
      key: shown.title,
      class: shown.tall && "tall",
      "aria-labelledby": "sheet-title",
      mounted: (/** @type {HTMLDialogElement} */ dialog) => dialog.showModal(),
      onclose: () => {
        if (sheet === shown) sheet = undefined;
        redraw();
      },
      onclick: (/** @type {Event} */ event) => event.target === event.currentTarget && closeSheet(),
    },
    h(
      "div.sheet-head",
      null,
      h("h2", { id: "sheet-title" }, shown.title),
      iconButton("close", t("close"), closeSheet),
    ),
    h("div.sheet-body", { tabindex: shown.tall ? 0 : undefined }, shown.body()),
    toasts,
  );
