import { attachmentsOf } from "../services/attachments.js";
import { sendCommand } from "../services/commands.js";
import { isQuestion } from "../services/items.js";
import { isPhrase, t } from "../text/say.js";
import { scriptOf } from "../text/script.js";
import { visible } from "../text/visible.js";
import { SEALED_FILES, composerView } from "../ui/composer.js";
import { h } from "../ui/dom.js";
import { attempt, closeSheet, emptyView, openSheet, withCode } from "../ui/feedback.js";
import { sentView } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { hrefOf } from "../ui/route.js";
import { scrollToEnd } from "../ui/screen.js";
import { stateOf } from "./agents.js";
import { filesView } from "./files.js";
import { olderButton } from "./inbox.js";
import { itemView } from "./item.js";
import { questionView } from "./question.js";
import { isIn, threadHref, titleOf } from "./sessions.js";
import { onStage } from "./stage.js";

/**
 * @import { Item } from "../services/items.js"
 * @import { Phone } from "../services/phone.js"
 * @import { View } from "../ui/dom.js"
 * @import { Icon } from "../ui/icons.js"
 * @import { Push } from "../wire.js"
 * @import { Page } from "./frame.js"
 * @import { SessionRef } from "./sessions.js"
 */

const RECEIPT_WAIT_MS = 10_000;

/**
 * One agent's questions and notifications, and what has been typed into it.
 * @param {Phone} phone
 * @param {SessionRef} ref
 * @returns {Page}
 */
export function threadPage(phone, ref) {
  const device = phone.directory.listed(ref.device);
  const session = device?.agentSessions?.find(({ name }) => name === ref.session);
  const title = titleOf(device, ref.session);
  const items = phone.items.filter((item) => isIn(item, ref));
  const questions = onStage(phone, items.filter(isQuestion));
  const views = items.toReversed().map((item) => {
    if (isQuestion(item) && questions.includes(item)) return questionView(phone, item);
    return item.content.cmd ? commandView(phone, item) : itemView(phone, item, { inThread: true });
  });

  const viewOnly = session?.parentName ? "viewOnly" : undefined;
  const obstacle = !device?.isOnline ? "offline" : session ? viewOnly : "ended";
  const footer = [
    obstacle && h("p.muted.hint", null, withCode(t(`agents.${obstacle}`))),
    composerView({
      id: threadHref(ref),
      label: t("agents.type"),
      attach: session?.agentKind === "shell" ? undefined : SEALED_FILES,
      blocked: Boolean(obstacle),
      async send({ text, files }) {
        const { device, session } = ref;
        await sendCommand(phone.directory, { device, session, text: text.trim(), files });
        phone.sync().then(() => setTimeout(scrollToEnd));
      },
    }),
  ];
  const asking = questions.filter((question) => phone.standing(question) === "open").length;
  const state = device && session && t(`state.${stateOf(phone, device, session)}`);
  return {
    tab: "agents",
    title,
    back: hrefOf("agents"),
    footer,
    subtitle: [title !== ref.session && ref.session, phone.directory.nameOf(ref.device), state]
      .filter(Boolean)
      .join(" · "),
    tools: session && iconButton("edit", t("agents.rename"), () => rename(phone, ref, title)),
    asking,
    follows: !asking,
    body: h(
      "div.thread",
      null,
      h("div.more", null, olderButton(phone)),
      views.length ? views : emptyView("agents", t("thread.empty"), t("thread.empty.text")),
    ),
  };
}

/**
 * @param {Phone} phone
 * @param {Item} item
 */
function commandView(phone, item) {
  const { push, content, own, message } = item;
  const sender = message?.sender?.name ?? t("mark.unverified");
  return h(
    "article.post",
    { key: push.pushId, class: own && "own" },
    !own && h("p.author", null, sender),
    h(
      "div.bubble",
      null,
      content.body && h("p", scriptOf(content.body), visible(content.body)),
      own && content.files?.map(({ name }) => h("p.enclosed", null, icon("attach"), name)),
      filesView(attachmentsOf(item, phone.directory)),
    ),
    h(
      "p.footnote",
      null,
      sentView(item, phone.feed.relayAheadMs),
      receiptView(push, Date.now() + phone.feed.relayAheadMs),
    ),
  );
}

/**
 * @param {Push} push
 * @param {number} now By the relay's clock.
 */
function receiptView({ receipt, createdAt }, now) {
  const known = `receipt.${receipt?.reason}`;
  const why = isPhrase(known) ? t(known) : (receipt?.reason ?? "");
  /** @type {(name: Icon, tone: string, words: string) => View} */
  const line = (name, tone, words) => h("span.outcome", { class: tone, role: "status" }, icon(name), words);
  switch (receipt?.delivery) {
    case "typed":
      return line("checks", "good", t("delivery.typed"));
    case "queued":
      return line("clock", "warn", t("delivery.queued", { why }));
    case "refused":
      return line("warning", "bad", t("delivery.refused", { why }));
  }
  const silent = now - Date.parse(createdAt) > RECEIPT_WAIT_MS;
  return line("check", "muted", t(silent ? "delivery.unconfirmed" : "standing.sent"));
}

/**
 * @param {Phone} phone
 * @param {SessionRef} ref
 * @param {string} name
 */
function rename(phone, { device, session }, name) {
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await attempt(() => phone.directory.rename(device, session, name.trim()))) closeSheet();
  };
  openSheet(t("agents.rename"), () =>
    h(
      "form.form",
      { onsubmit },
      h("input.input", {
        "aria-label": t("agents.name"),
        value: name,
        maxlength: 60,
        autofocus: true,
        oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => (name = target.value),
      }),
      h("button.button.primary", null, t("save")),
    ),
  );
}
