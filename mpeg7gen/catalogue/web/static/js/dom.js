// Making elements. Every string becomes a text node, so nothing from a description is ever markup.

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zm6 0h4v14h-4z",
  previous: "M6 6h2v12H6zm3.5 6L18 18V6z",
  next: "M16 6h2v12h-2zM6 18l8.5-6L6 6z",
  plus: "M11 5h2v6h6v2h-6v6h-2v-6H5v-2h6z",
  minus: "M5 11h14v2H5z",
};

// `name` is a tag with any classes, as in "a.card". Children that are false or null are left out.
export function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
}

// As `fill`, but the keyboard stays on the link or control that has taken the place of the one it was on.
export function refill(element, ...children) {
  const nameOf = (each) => each.dataset.name ?? each.getAttribute("href");
  const name = element.contains(document.activeElement) && nameOf(document.activeElement);
  fill(element, children);
  if (!name) return;
  const heir = [...element.querySelectorAll("a, [data-name]")].find((each) => nameOf(each) === name);
  heir?.focus({ preventScroll: true });
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function iconButton(name, label, onclick) {
  return el("button.icon", { type: "button", "aria-label": label, title: label, onclick }, icon(name));
}
