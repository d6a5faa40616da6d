// Leaves in window.inspection one element of each shape that is not among those known to pass, and reports whether there
// is any. A shape is what axe-core judges by. That of markup is its attributes, with each text reduced to whether there
// is any and each reference to whether it leads anywhere, its parent, and what kinds of thing it holds. That of text is
// its colour and the grounds behind it. What is not shown is not judged.
(known) => {
  const hash = (text) => {
    let [a, b] = [1, 2];
    for (let i = 0; i < text.length; i++) {
      a = Math.imul(a ^ text.charCodeAt(i), 0x01000193);
      b = Math.imul(b ^ text.charCodeAt(i), 0x5bd1e995) ^ (b >>> 15);
    }
    return (a >>> 0).toString(36) + (b >>> 0).toString(36);
  };
  const ids = Object.groupBy(document.querySelectorAll("[id]"), (element) => element.getAttribute("id"));
  const attribute = ({ name, value }) => {
    if (/^(for|aria-(labelledby|describedby|controls))$/.test(name)) return name + ids[value]?.length + !!ids[value]?.[0].textContent.trim();
    if (/^(class|name|value|data-.*|x|y|width|height|selected|checked|required|maxlength)$/.test(name)) return "";
    return /^(id|href|src|action|title|alt|placeholder|aria-label|list)$/.test(name) ? name + !!value.trim() : name + value;
  };
  const kind = (element) => element.tagName + (element.role ?? "");
  const ownText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  // These are judged by what they hold. A plain box is not.
  const holders = "ul, ol, dl, dl > div, table, a, button, summary, [role], [aria-hidden], [tabindex]";
  const holds = (element) => [...new Set([...element.children].map((child) => kind(child) + (child.alt ? "alt" : "")))].sort();

  const seen = new Set(known.split(" "));
  const isFirst = (shape) => !seen.has(shape) && !!seen.add(shape);
  const { markup, texts, exclude } = (window.inspection = { markup: [], texts: [], exclude: [] });

  // visit reports whether an element is, or holds, anything fresh.
  const visit = (element, grounds) => {
    const style = getComputedStyle(element);
    if (element.matches(".toast, option") /* a toast fades */ || (!element.checkVisibility() && style.display !== "contents")) return false;
    if (style.backgroundColor.startsWith("rgb(") && !grounds.includes("opacity")) grounds = style.backgroundColor;
    else if (style.backgroundColor !== "rgba(0, 0, 0, 0)") grounds += style.backgroundColor;
    if (style.opacity !== "1") grounds += `opacity${style.opacity}`;
    const scrolls = /auto|scroll/.test(style.overflow) && (element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight);
    const parent = element.parentElement;
    const shape = hash([
      kind(element), element.matches("li, dt, dd, th, td, dl > *, [role]") && kind(parent), element.matches("dt, dd") && kind(parent.parentElement),
      [...element.attributes].map(attribute).filter(Boolean).sort(), [...(element.labels ?? [])].map((label) => !!label.textContent.trim()),
      (scrolls || element.matches(holders)) &&
        [scrolls, holds(element), ownText(element), !!element.innerText?.trim(), !!element.querySelector("a[href], button, input, select, textarea, [tabindex]")],
      element === document.body && [!!document.title, document.documentElement.lang],
    ].join());
    let fresh = isFirst(shape) && markup.push(shape);
    if (ownText(element) || element.matches("input, select, textarea")) {
      const colours = hash([style.color, grounds, parseFloat(style.fontSize) >= 18,
        element.matches("a") && [style.display, style.textDecorationLine, ownText(parent) && getComputedStyle(parent).color]].join());
      // Where axe-core cannot tell the contrast, as under something else, only that use of the colours is known.
      const use = hash([colours, kind(element), element.getAttribute("class"), parent.getAttribute("class")].join());
      if (!seen.has(colours) && isFirst(use)) fresh = texts.push({ element, colours, use });
    }
    const dull = [...element.children].filter((child) => !visit(child, grounds));
    if (!fresh && dull.length === element.children.length) return false;
    exclude.push(...dull);
    return true;
  };
  // axe-core passes over what is behind a dialog, which is therefore not known to pass.
  return visit(document.querySelector(":modal") ?? document.body, "");
}
