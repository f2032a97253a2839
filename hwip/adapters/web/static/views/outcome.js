import { t } from "../text/say.js";
import { h } from "../ui/dom.js";
import { draftOf, isBlank } from "../ui/drafts.js";
import { icon } from "../ui/icons.js";

/**
 * @import { Standing } from "../messages/question.js"
 * @import { Question } from "../services/items.js"
 * @import { Phone } from "../services/phone.js"
 * @import { Icon } from "../ui/icons.js"
 */

/** @type {Partial<Record<Standing, [Icon, string]>>} */
const LOOKS = {
  open: ["clock", "muted"],
  queued: ["clock", "warn"],
  sent: ["check", "muted"],
  received: ["checks", "good"],
  rejected: ["warning", "bad"],
  late: ["warning", "bad"],
  expired: ["clock", "muted"],
};

/**
 * One line on where a question stands. While it is open, the line says what silence will mean.
 * @param {Phone} phone
 * @param {Question} question
 * @param {Record<string, unknown>} [props]
 */
export function outcomeView(phone, question, props) {
  const standing = phone.standing(question);
  const failure = standing === "open" ? phone.answerTo(question)?.failure : undefined;
  const sending = standing === "queued" && !phone.holdUp;
  /** @type {[Icon, string]} */
  const [name, tone] = failure ? ["warning", "bad"] : (LOOKS[standing] ?? ["info", "muted"]);
  const words = failure
    ? t("standing.failed", { why: t(failure.code, failure.values) })
    : sending
      ? t("standing.sending")
      : wording(phone, question, standing);
  return h("p.outcome", { class: sending ? "muted" : tone, ...props }, icon(name), words);
}

/**
 * What this device answered, for a question that has left the stage.
 * @param {Phone} phone
 * @param {Question} question
 */
export function saidIn(phone, question) {
  const { actionId, text, files = [] } = phone.answerTo(question)?.said ?? {};
  return actionId ? labelOf(question, actionId) : [text, ...files].filter(Boolean).join("\n");
}

/**
 * @param {Phone} phone
 * @param {Question} question
 * @param {Standing} standing
 */
function wording(phone, question, standing) {
  if (standing === "queued" && !phone.trouble && phone.settled) return t("standing.retrying");
  const fallback = question.content.terms?.fallback;
  if (fallback && (standing === "open" || standing === "expired")) {
    return t(`standing.${standing}.fallback`, { label: labelOf(question, fallback) });
  }
  const device = phone.directory.nameOf(question.push.ask.endedBy) ?? t("devices.another");
  const outcome = t(`standing.${standing}`, { device });
  const pressed = phone.answerTo(question)?.said.actionId;
  const leftOut = pressed && !isBlank(draftOf(question.message.digest));
  return leftOut && standing === "received" ? t("standing.buttonOnly") : outcome;
}

/**
 * @param {Question} question
 * @param {string} id
 */
const labelOf = ({ content }, id) => content.ask?.actions?.find((action) => action.id === id)?.label ?? id;
