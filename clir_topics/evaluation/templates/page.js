"use strict";
// What both pages share. Users' text enters a page as text nodes alone, through `node`.
const byId = (id) => document.getElementById(id);
const muted = (...children) => node("span", { className: "muted" }, ...children);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// An element. Children may be nested lists, and those that are false, null or undefined are left out.
function node(tag, properties, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) parent.append(child);
  return parent;
}

// The data that the template's filter `packed` has put into the element of this id.
function unpack(id) {
  const letters = atob(byId(id).textContent);
  const bytes = new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A page's whole state is the part of its address after #, so Back, reloading and a shared link all draw alike.
const address = {
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),

  // The address with these values changed. An empty value leaves it.
  with(changes) {
    const values = Object.entries({ ...this.read(), ...changes }).filter(([, value]) => String(value ?? ""));
    return `#${new URLSearchParams(values)}`;
  },

  // A series of changes by one `gesture`, such as typing, is one step for Back.
  change(changes, gesture = null) {
    const repeated = gesture && history.state === gesture;
    const next = this.with(changes);
    if (next === (location.hash || "#")) return;
    history[repeated ? "replaceState" : "pushState"](gesture, "", next);
    this.draw();
  },

  follow(draw) {
    this.draw = window.onhashchange = draw;
    draw();
  },
};
