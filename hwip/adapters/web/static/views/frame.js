import { explain, t } from "../text/say.js";
import { h } from "../ui/dom.js";
import { openSheet, withCode } from "../ui/feedback.js";
import { icon } from "../ui/icons.js";
import { hrefOf, route } from "../ui/route.js";
import { inSight, scrollToEnd } from "../ui/screen.js";
import { agentsPage, countBlocked } from "./agents.js";
import { devicesPage } from "./devices.js";
import { inboxPage } from "./inbox.js";
import { roomPage, roomsPage } from "./rooms.js";
import { threadPage } from "./thread.js";

/**
 * @import { Installation } from "../services/installation.js"
 * @import { Phone } from "../services/phone.js"
 * @import { Child } from "../ui/dom.js"
 *
 * @typedef {"inbox" | "agents" | "rooms" | "devices"} Tab
 *
 * @typedef {object} Page
 * @property {Tab} tab
 * @property {string} title
 * @property {Child} body
 * @property {string} [subtitle]
 * @property {string} [back] A page with a way back has the whole of a phone's screen.
 * @property {Child} [tools]
 * @property {Child} [switcher]
 * @property {Child} [footer]
 * @property {boolean} [follows] A reader at its end stays there as it grows.
 * @property {number} [asking] How many open questions a thread shows.
 * @property {boolean} [wide]
 */

/**
 * The paired app.
 * @param {Phone} phone
 * @param {Installation} installation
 */
export function frameView(phone, installation) {
  const page = pageOf(phone, installation);
  const waiting = phone.waiting.length;
  const unread = phone.rooms.list?.filter((room) => room.unread).length ?? 0;
  const header = h(
    "header.top",
    null,
    h(
      "div.top-row",
      null,
      page.back && h("a.icon-button", { href: page.back, "aria-label": t("back") }, icon("back")),
      h(
        "div.stack",
        null,
        h("h1.clipped", null, page.title),
        page.subtitle && h("p.clipped.muted", null, page.subtitle),
      ),
      h("div.state", { role: "status" }, stateView(phone, page, waiting)),
      page.tools,
    ),
    page.switcher,
  );
  const tabs = h(
    "nav.tabs",
    { "aria-label": t("app.sections") },
    h("img.logo", { src: "icons/icon.svg", alt: "" }),
    tabView(page, "inbox", waiting),
    tabView(page, "agents", countBlocked(phone)),
    tabView(page, "rooms", unread),
    tabView(page, "devices", phone.directory.saved.notices.length),
  );
  const main = h(
    "main",
    {
      key: `${page.tab === "inbox" ? "" : location.hash} ${Boolean(page.footer)}`,
      tabindex: -1,
      "data-follow": page.follows ?? false,
      mounted: () => (page.follows === undefined ? scrollTo(0, 0) : scrollToEnd()),
    },
    h("div.content", null, page.body),
    page.footer && h("div.bottom", null, page.footer),
  );
  const classes = [page.back && "inner", page.wide && "roomy"].filter(Boolean).join(" ");
  return h("div.frame", { class: classes }, header, main, tabs);
}

/**
 * @param {Phone} phone
 * @param {Installation} installation
 */
function pageOf(phone, installation) {
  const [section, first, second] = route();
  if (section === "agents") {
    return second ? threadPage(phone, { device: first, session: second }) : agentsPage(phone);
  }
  if (section === "room" && first) return roomPage(phone, first, second === "board");
  if (section === "rooms") return roomsPage(phone);
  return section === "devices" ? devicesPage(phone, installation) : inboxPage(phone, installation);
}

/**
 * The header's one changing spot. It has a fixed height, so nothing below it moves.
 * @param {Phone} phone
 * @param {Page} page
 * @param {number} waiting
 */
function stateView(phone, page, waiting) {
  if (phone.trouble) {
    const details = () =>
      openSheet(t("offline"), () => [
        h("p", null, withCode(phone.trouble ? explain(phone.trouble) : t("offline.over"))),
        h("p.muted", null, t("offline.text")),
      ]);
    return h("button.pill.warn", { onclick: details }, icon("warning"), t("offline"));
  }
  const inInbox = page.tab === "inbox";
  const scrolledPast = scrollY > 0 && !inSight(".question.open").length;
  const count = inInbox && !scrolledPast ? 0 : waiting - (page.asking ?? 0);
  const onclick = () => inInbox && document.querySelector(".question.open")?.scrollIntoView();
  return count > 0 && h("a.pill", { href: hrefOf(), onclick }, t("inbox.waiting", { count }));
}

/**
 * @param {Page} page
 * @param {Tab} tab
 * @param {number} count
 */
const tabView = (page, tab, count) =>
  h(
    "a.tab",
    { href: tab === "inbox" ? hrefOf() : hrefOf(tab), "aria-current": page.tab === tab && "page" },
    icon(tab === "devices" ? "phone" : tab),
    t(tab),
    count > 0 && h("span.badge", null, h("span.unseen", null, " "), count),
  );
