import { t } from "../text/say.js";
import { h } from "../ui/dom.js";
import { emptyView, withCode } from "../ui/feedback.js";
import { timeView } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { hrefOf } from "../ui/route.js";
import { boardParts } from "./board.js";
import { chatParts } from "./chat.js";

/**
 * @import { Phone } from "../services/phone.js"
 * @import { Room } from "../services/rooms.js"
 * @import { Page } from "./frame.js"
 */

/**
 * @param {Phone} phone
 * @returns {Page}
 */
export function roomsPage(phone) {
  const rooms = phone.rooms.list;
  const body = rooms?.length
    ? [
        h(
          "ul.card.rows",
          null,
          rooms.map((room) => rowView(phone, room)),
        ),
        unsealedNote(),
      ]
    : rooms && emptyView("rooms", t("rooms.empty"), withCode(t("rooms.empty.text")));
  return { tab: "rooms", title: t("rooms"), body };
}

/**
 * @param {Phone} phone
 * @param {string} cid
 * @param {boolean} onBoard
 * @returns {Page}
 */
export function roomPage(phone, cid, onBoard) {
  const { list, inside } = phone.rooms;
  const room = list?.find(({ id }) => id === cid);
  const frame = /** @type {const} */ ({ tab: "rooms", back: hrefOf("rooms") });
  const held = inside.get(cid);
  if (!room || !held) {
    const missing = list && !room && emptyView("rooms", t("rooms.missing"), null);
    return { ...frame, title: room?.title ?? t("rooms"), body: missing };
  }
  /** @type {(label: string, current: boolean, ...more: string[]) => import("../ui/dom.js").View} */
  const tab = (label, current, ...more) =>
    h("a", { href: hrefOf("room", cid, ...more), "aria-current": current && "page" }, label);
  return {
    ...frame,
    title: room.title,
    subtitle: t("rooms.unsealed.short"),
    switcher: h(
      "nav.segments",
      { "aria-label": room.title },
      tab(t("rooms.chat"), !onBoard),
      tab(t("rooms.board"), onBoard, "board"),
    ),
    ...(onBoard ? boardParts(phone, room, held) : chatParts(phone, room, held)),
  };
}

const unsealedNote = () => h("p.footnote", null, icon("unlocked"), t("rooms.unsealed"));

/**
 * @param {Phone} phone
 * @param {Room} room
 */
function rowView(phone, room) {
  const agents = room.members.filter((member) => member.is_agent).map(({ username }) => username);
  return h(
    "li",
    { key: room.id },
    h(
      "a.row",
      { href: hrefOf("room", room.id) },
      h("span.avatar", null, icon("rooms")),
      h(
        "span.stack",
        null,
        h("span.clipped.name", null, room.title),
        h("span.clipped.muted", null, agents.join(", ") || t("rooms.noAgents")),
      ),
      room.unread > 0
        ? h("span.badge", null, room.unread, h("span.unseen", null, ` ${t("rooms.unread")}`))
        : timeView(room.last_message_at, phone.feed.relayAheadMs),
      icon("forward"),
    ),
  );
}
