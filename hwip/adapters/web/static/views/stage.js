// A question's card keeps its place and size after it ends, for as long as removing it could move
// another question's buttons or take away typed text.

import { t } from "../text/say.js";
import { draftOf, isBlank } from "../ui/drafts.js";
import { announce } from "../ui/feedback.js";
import { redraw, redrawIn } from "../ui/screen.js";

/**
 * @import { Question } from "../services/items.js"
 * @import { Phone } from "../services/phone.js"
 */

/** A tap this soon after a card appears was aimed at whatever was there before. */
const SETTLING_MS = 450;

/** @type {Map<string, number>} When each card appeared, in the order shown. */
const staged = new Map();

/**
 * Which of `questions` are shown as whole cards.
 * @param {Phone} phone
 * @param {Question[]} questions Newest first.
 */
export function onStage(phone, questions) {
  const byDigest = new Map(questions.map((question) => [question.message.digest, question]));
  const present = () => [...staged.keys()].flatMap((digest) => byDigest.get(digest) ?? []);
  const arriving = questions.filter((q) => !staged.has(q.message.digest) && isLive(phone, q));
  if (!arriving.length) return present();

  if (!present().some((q) => isLive(phone, q) || hasUnsentText(phone, q))) staged.clear();
  for (const { message } of arriving.toReversed()) staged.set(message.digest, performance.now());
  redrawIn(SETTLING_MS + 10);
  announce(t("question.new", { title: arriving[0].content.title ?? "" }));
  return present();
}

/** @param {Question} question */
export const isSettling = ({ message }) =>
  performance.now() - (staged.get(message.digest) ?? 0) < SETTLING_MS;

/** @param {Question} question */
export function putAway({ message }) {
  staged.delete(message.digest);
  // The cards below move up.
  for (const digest of staged.keys()) staged.set(digest, performance.now());
  redrawIn(SETTLING_MS + 10);
  redraw();
}

export const clearStage = () => staged.clear();

/**
 * @param {Phone} phone
 * @param {Question} question
 */
export const hasUnsentText = (phone, question) =>
  !isBlank(draftOf(question.message.digest)) &&
  (Boolean(phone.answerTo(question)?.said.actionId) ||
    !["queued", "sent", "received"].includes(phone.standing(question)));

/**
 * @param {Phone} phone
 * @param {Question} question
 */
const isLive = (phone, question) => ["open", "queued"].includes(phone.standing(question));
