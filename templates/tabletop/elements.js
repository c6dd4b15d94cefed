// The page's data, and the making of elements. Text only ever goes in as text.
"use strict";

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("data").textContent);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(byId("table").namespaceURI, tag), attributes, children);
}

function refill(element, ...children) {
  element.replaceChildren();
  return filled(element, {}, children);
}

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
