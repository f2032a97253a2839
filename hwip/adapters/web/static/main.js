import { Installation } from "./services/installation.js";
import * as pairing from "./services/pairing.js";
import { Phone } from "./services/phone.js";
import { LOCALE, explain, t } from "./text/say.js";
import { parseInvite, ticketOf } from "./trust/invite.js";
import { loadDrafts } from "./ui/drafts.js";
import { closeSheet, overlays, tell } from "./ui/feedback.js";
import { IS_INSTALLED, IS_IOS, thisDevice } from "./ui/platform.js";
import { route } from "./ui/route.js";
import { redraw, show } from "./ui/screen.js";
import { frameView } from "./views/frame.js";
import { clearStage } from "./views/stage.js";
import * as welcome from "./views/welcome.js";

/**
 * @import { Account, Pairing } from "./services/pairing.js"
 * @import { Child } from "./ui/dom.js"
 */

/** @param {() => Child} view */
const present = (view) => show(() => [view(), overlays()].flat());

const hasInvite = () => location.hash.startsWith("#pair=");

/** @type {Installation} */
let installation;
let running = false;

async function start() {
  installation = new Installation(redraw);
  addEventListener("hashchange", () => hasInvite() && location.reload());
  const link = hasInvite() ? location.href : undefined;
  // The secret leaves the address bar and the history.
  if (link) history.replaceState(null, "", location.pathname);

  const [account, begun] = await Promise.all([pairing.loadAccount(), pairing.loadPairing()]);
  if (link && account) return offerToPairAgain(link, account);
  if (link) return follow(link);
  if (begun) return pair(async () => begun);
  return account ? run(account) : present(() => welcome.unpairedView({}, follow));
}

/**
 * @param {string} link
 * @param {Account} account
 */
async function offerToPairAgain(link, account) {
  let invite;
  try {
    invite = parseInvite(link);
  } catch {
    return pairWith(link);
  }
  if ((await ticketOf(invite)) === account.ticket) return run(account);
  if (await pairing.isReplaceable(account, invite)) return pairWith(link);
  present(() =>
    welcome.pairAgainView(
      invite.relay,
      () => pairWith(link),
      () => run(account),
    ),
  );
}

/** @param {string} link */
function follow(link) {
  const inSafari = IS_IOS && !IS_INSTALLED && !running && link.includes("#pair=");
  return inSafari ? present(() => welcome.installFirstView(link, () => pairWith(link))) : pairWith(link);
}

/** @param {string} link */
const pairWith = (link) => pair(() => pairing.beginPairing(parseInvite(link), thisDevice()));

/** @param {() => Promise<Pairing>} begin */
async function pair(begin) {
  const cancel = () => pairing.abandonPairing().then(() => location.reload());
  present(() => welcome.pairingView(cancel));
  try {
    const account = await pairing.finishPairing(await begin());
    return running ? location.reload() : await run(account);
  } catch (error) {
    const earlier = !running && (await pairing.loadAccount());
    if (!earlier) return present(() => welcome.unpairedView({ failure: explain(error) }, follow));
    tell(explain(error), true);
    await run(earlier);
  }
}

/** @param {Account} account */
async function run(account) {
  if (running) return;
  running = true;
  await loadDrafts();
  const phone = await Phone.open(account, redraw);
  installation.serve(phone);
  present(() => {
    if (phone.removed) return welcome.unpairedView({ removed: true }, follow);
    reflect(phone);
    return frameView(phone, installation);
  });

  const arrive = () => {
    const [section, id] = route();
    phone.rooms.watched = section === "room" ? id : undefined;
    if (section?.startsWith("room")) phone.syncRooms();
    closeSheet();
    clearStage();
    redraw();
    if (section === "push") reveal(phone, id);
  };
  addEventListener("hashchange", arrive);
  document.addEventListener("visibilitychange", redraw);
  setInterval(() => !document.hidden && document.querySelector(".timer") && redraw(), 1000);
  setInterval(() => !document.hidden && redraw(), 10_000);
  arrive();
}

/**
 * Brings the card of a tapped notification into view.
 * @param {Phone} phone
 * @param {string} pushId
 */
async function reveal(phone, pushId) {
  if (!phone.items.some(({ push }) => push.pushId === pushId)) await phone.sync();
  setTimeout(() => document.querySelector(`[data-push="${CSS.escape(pushId)}"]`)?.scrollIntoView());
}

/** @type {string | undefined} */
let reflected;

/**
 * Keeps the title, the icon's badge and the notification tray in step with the open questions.
 * @param {Phone} phone
 */
function reflect(phone) {
  const waiting = phone.waiting.map(({ push }) => push.pushId);
  if (reflected === String(waiting) || !phone.settled) return;
  reflected = String(waiting);
  document.title = waiting.length ? `(${waiting.length}) Hwip` : "Hwip";
  navigator.setAppBadge?.(waiting.length).catch(() => {});
  const ended = phone.feed.questions.map(({ push }) => push.pushId).filter((id) => !waiting.includes(id));
  installation.closeNotifications((tag) => ended.includes(tag));
}

document.documentElement.lang = LOCALE;
if (!isSecureContext) present(welcome.insecureView);
// A static host may not send `frame-ancestors`, and a framed button can be tapped by a trick.
else if (top !== self) present(() => welcome.plainView(t("app.framed")));
else start().catch((error) => present(() => welcome.brokenView(explain(error))));
