// Building the page. Text only ever goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Gives one of the drawings that `index.html` defines. */
export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", $(`icon-${name}`) ? `#icon-${name}` : "#icon-image");
  svg.append(use);
  return svg;
}

export const iconButton = (name, label, onclick) => element("button", { className: "icon", ariaLabel: label, title: label, onclick }, icon(name));

/** Gives an element these children. One that stays is not taken out, so that it keeps the focus and any drag. */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index] ?? null));
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low ?? -Infinity), high ?? Infinity);
export const rounded = (number, digits = 3) => Number(number.toFixed(digits));

const SLACK = 3; // pixels that a click may wander

/** Follows a press. `move` gets each event with the way that it has come, and `end` whether it was a drag at all. */
export function followDrag(press, move, end) {
  const target = press.currentTarget;
  let isDrag = false;
  target.setPointerCapture(press.pointerId);
  target.onpointermove = (event) => {
    const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
    isDrag ||= Math.hypot(x, y) > SLACK;
    if (isDrag) move(event, x, y);
  };
  target.onlostpointercapture = () => {
    target.onpointermove = target.onlostpointercapture = null;
    end(isDrag);
  };
}

let fading;

/** Shows a message over the picture. One that is bad, or meant to be read at leisure, stays until it is dismissed. */
export function notify(text, { bad = false, stays = bad } = {}) {
  $("notice-text").textContent = text;
  $("notice").hidden = !text;
  $("notice").classList.toggle("bad", bad);
  clearTimeout(fading);
  if (!stays) fading = setTimeout(() => ($("notice").hidden = true), 4000);
}
