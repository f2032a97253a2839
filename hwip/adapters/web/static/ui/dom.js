// Views describe elements with `h`, and `patch` changes only what differs. An element that stays
// keeps its focus, selection and composition. Strings only ever become text nodes.

/**
 * @typedef {object} View
 * @property {string} tag
 * @property {Record<string, any>} props Attributes, `on…` handlers, `key`, and `mounted(element)`.
 * @property {(View | string)[]} children
 *
 * @typedef {View | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | (Leaf | Leaf[])[]} Child
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();
/** Only `h` makes views: a relay's JSON may have the same shape. */
const made = new WeakSet();

/**
 * @param {string} selector A tag and its classes, as in `p.muted.small`.
 * @param {Record<string, any> | null} [props]
 * @param {Child[]} children
 * @returns {View}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props?.class].filter(Boolean).join(" ");
  const view = { tag, props: { ...props, class: names || undefined }, children: flatten(children) };
  made.add(view);
  return view;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  /** @type {(() => void)[]} */
  const mounts = [];
  patchChildren(parent, flatten(children), mounts);
  for (const mount of mounts) mount();
}

/**
 * @param {Child[]} children
 * @returns {(View | string)[]}
 */
const flatten = (children) =>
  children
    .flat(2)
    .flatMap((child) => (typeof child === "number" ? String(child) : child || []))
    .filter((child) => typeof child === "string" || made.has(child));

/**
 * Siblings with no key are matched by tag and first class, in order.
 * @param {View | string | undefined} view
 */
const nameOf = (view) =>
  typeof view === "object" ? `${view.tag} ${view.props.key ?? view.props.class?.split(" ")[0]}` : "text";

/**
 * @param {Element} parent
 * @param {(View | string)[]} views
 * @param {(() => void)[]} mounts
 */
function patchChildren(parent, views, mounts) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (let node = parent.lastChild; node; node = node.previousSibling) {
    const name = node instanceof Text || drawn.has(node) ? nameOf(drawn.get(node)) : "foreign";
    if (!spare.get(name)?.push(node)) spare.set(name, [node]);
  }
  const nodes = views.map((view) => update(spare.get(nameOf(view))?.pop(), view, mounts));
  for (const node of [...spare.values()].flat()) node.remove();

  let next = parent.firstChild;
  for (const node of nodes) {
    // Moving an element blurs it, so its siblings move around it instead.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {ChildNode | undefined} node
 * @param {View | string} view
 * @param {(() => void)[]} mounts
 * @returns {ChildNode}
 */
function update(node, view, mounts) {
  if (typeof view === "string") {
    if (node && node.nodeValue !== view) node.nodeValue = view;
    return node ?? new Text(view);
  }
  const element = node instanceof Element ? node : create(view.tag);
  const before = drawn.get(element);
  if (before === view) return element;
  drawn.set(element, view);
  for (const name of Object.keys({ ...before?.props, ...view.props })) {
    setProp(element, name, view.props[name], before?.props[name]);
  }
  patchChildren(element, view.children, mounts);
  if (!before && view.props.mounted) mounts.push(() => view.props.mounted(element));
  return element;
}

/** @param {string} tag */
const create = (tag) =>
  tag === "svg" || tag === "path" ? document.createElementNS(SVG, tag) : document.createElement(tag);

/**
 * @param {Element} element
 * @param {string} name
 * @param {unknown} value
 * @param {unknown} before
 */
function setProp(element, name, value, before) {
  if (name === "key" || name === "mounted") return;
  if (name.startsWith("on")) {
    if (value && !before) element.addEventListener(name.slice(2), dispatch);
  } else if (name === "checked" || (name === "value" && "placeholder" in element)) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
  } else if (value !== before) {
    const absent = value === undefined || (value === false && !name.startsWith("aria-"));
    if (absent) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
}

/**
 * Controls are switched off with `aria-disabled`, since `disabled` would drop their focus.
 * @param {Event} event
 */
function dispatch(event) {
  const element = /** @type {Element} */ (event.currentTarget);
  if (element.getAttribute("aria-disabled") === "true") event.preventDefault();
  else drawn.get(element)?.props[`on${event.type}`]?.(event);
}
