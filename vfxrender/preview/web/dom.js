// Building the page. Text only ever goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low ?? -Infinity), high ?? Infinity);

let fading;

/** Shows a message over the picture. One that is bad, or meant to be read at leisure, stays until it is dismissed. */
export function notify(text, { bad = false, stays = bad } = {}) {
  $("notice-text").textContent = text;
  $("notice").hidden = !text;
  $("notice").classList.toggle("bad", bad);
  clearTimeout(fading);
  if (!stays) fading = setTimeout(() => ($("notice").hidden = true), 4000);
}
