import { t } from "../text/say.js";
import { h } from "../ui/dom.js";
import { emptyView, withCode } from "../ui/feedback.js";
import { timeView } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { isIn, threadHref, titleOf } from "./sessions.js";

/**
 * @import { Phone } from "../services/phone.js"
 * @import { Device, Session } from "../wire.js"
 * @import { Page } from "./frame.js"
 */

/** Most in need of the user first. */
const STATES = /** @type {const} */ (["asking", "blocked", "working", "idle", "unknown", "offline"]);

/**
 * @param {Phone} phone
 * @returns {Page}
 */
export function agentsPage(phone) {
  const computers = phone.directory.saved.devices
    .filter((device) => device.agentSessions?.length)
    .map((device) => ({ device, sessions: ranked(phone, device) }))
    .sort((a, b) => a.sessions[0].rank - b.sessions[0].rank);
  const body = computers.map(({ device, sessions }) =>
    h(
      "section.group",
      { key: device.deviceId },
      h(
        "div.section-head",
        null,
        h("h2", null, phone.directory.nameOf(device.deviceId) ?? device.deviceId),
        presenceView(phone, device),
      ),
      h(
        "ul.card.rows",
        null,
        sessions.map(({ session }) => rowView(phone, device, session)),
      ),
    ),
  );
  const empty = emptyView("agents", t("agents.empty"), withCode(t("agents.empty.text")));
  return { tab: "agents", title: t("agents"), body: body.length ? body : empty };
}

/** @param {Phone} phone */
export const countBlocked = (phone) =>
  phone.directory.saved.devices
    .flatMap((device) => (device.isOnline && device.agentSessions) || [])
    .filter(({ state }) => state === "blocked").length;

/**
 * @param {Phone} phone
 * @param {Device} device
 * @param {Session} session
 */
export function stateOf(phone, device, session) {
  const ref = { device: device.deviceId, session: session.name };
  if (phone.waiting.some((question) => isIn(question, ref))) return "asking";
  if (!device.isOnline) return "offline";
  return STATES.find((state) => state === session.state) ?? "unknown";
}

/**
 * @param {Phone} phone
 * @param {Device} device
 */
export const presenceView = (phone, { isOnline, lastSeenAt }) =>
  h(
    "span.presence",
    { class: isOnline && "online" },
    isOnline ? t("devices.online") : timeView(lastSeenAt, phone.feed.relayAheadMs),
  );

/**
 * @param {Phone} phone
 * @param {Device} device
 */
const ranked = (phone, device) =>
  (device.agentSessions ?? [])
    .map((session) => ({ session, rank: STATES.indexOf(stateOf(phone, device, session)) }))
    // Only needing the user moves a row. The other states change too often to sort by.
    .map(({ session, rank }) => ({ session, rank: Math.min(rank, STATES.indexOf("working")) }))
    .sort((a, b) => a.rank - b.rank || a.session.name.localeCompare(b.session.name));

/**
 * @param {Phone} phone
 * @param {Device} device
 * @param {Session} session
 */
function rowView(phone, device, session) {
  const state = stateOf(phone, device, session);
  const about = [session.agentKind, session.project, session.label].filter(Boolean).join(" · ");
  return h(
    "li",
    { key: session.name },
    h(
      "a.row",
      { href: threadHref({ device: device.deviceId, session: session.name }) },
      h("span.dot", { class: state }),
      h(
        "span.stack",
        null,
        h("span.clipped.name", null, titleOf(device, session.name)),
        h("span.clipped.muted", null, about),
      ),
      h("span.tag", { class: state }, t(`state.${state}`)),
      icon("forward"),
    ),
  );
}
