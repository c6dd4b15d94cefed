// The page's data, and the making of elements. Text only ever goes in as text.
"use strict";

/** @template {keyof Elements} Id @param {Id} id */
const byId = (id) => /** @type {Elements[Id]} */ (document.getElementById(id));
/** @type {Game} */
const game = JSON.parse(byId("data").textContent);

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  const flat = /** @type {unknown[]} */ (children).flat(Infinity).filter(Boolean);
  element.append(.../** @type {(Node | string)[]} */ (flat));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Content} children
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...Content} children */
function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS(byId("table").namespaceURI, tag);
  return filled(/** @type {SVGElement} */ (element), attributes, children);
}

/** @param {Element} element @param {...Content} children */
function refill(element, ...children) {
  element.replaceChildren();
  return filled(element, {}, children);
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
