// Runs axe-core on the parts of the page whose shape is not among those known to pass, since most of a page is its
// frame and rows that are alike. A shape is an element's place and all of its markup, with each text reduced to
// whether there is any and each reference to whether it leads anywhere.
async (known) => {
  const hash = (text) => {
    let [a, b] = [1, 2];
    for (let i = 0; i < text.length; i++) {
      a = Math.imul(a ^ text.charCodeAt(i), 0x01000193);
      b = Math.imul(b ^ text.charCodeAt(i), 0x5bd1e995) ^ (b >>> 15);
    }
    return (a >>> 0).toString(36) + (b >>> 0).toString(36);
  };
  const attribute = ({ name, value }) => {
    if (/^(for|aria-(labelledby|describedby|controls))$/.test(name)) return name + !!document.getElementById(value)?.textContent.trim();
    return /^(id|name|href|src|value|title|alt|placeholder|aria-label|data-.*|x|y|width|height)$/.test(name) ? name + !!value.trim() : name + value;
  };
  const shapes = new Map();
  const shapeOf = (element, place) => {
    const own = hash([place, element.tagName, ...[...element.attributes].map(attribute), element.checkVisibility(),
      element.scrollWidth > element.clientWidth && getComputedStyle(element).overflowX,
      element.scrollHeight > element.clientHeight && getComputedStyle(element).overflowY,
      [...(element.labels ?? [])].map((label) => !!label.textContent.trim())].join());
    const parts = [...element.childNodes].map((node) => (node.tagName ? shapeOf(node, own) : !!node.textContent.trim()));
    shapes.set(element, hash([own, ...new Set(parts)].join()));
    return shapes.get(element);
  };
  // axe-core passes over what is behind a dialog, which is therefore not known to pass.
  shapeOf(document.body, !!document.querySelector(":modal"));

  const seen = new Set(known.split(" "));
  const [fresh, exclude] = [[], [...document.querySelectorAll(".toast")]];
  const visit = (element) => {
    if (seen.has(shapes.get(element))) return exclude.push(element);
    seen.add(shapes.get(element));
    fresh.push(shapes.get(element));
    [...element.children].forEach(visit);
  };
  [...document.body.children].forEach(visit);

  const serious = ({ impact }) => impact === "serious" || impact === "critical";
  const rules = Object.fromEntries(axe._audit.rules.filter((rule) => rule.impact && !serious(rule)).map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run({ exclude }, { rules, resultTypes: ["violations"], preload: false });
  return {
    Shapes: fresh,
    Findings: violations.filter(serious).map((v) => `${v.id}: ${v.help}: ${v.nodes.slice(0, 3).map((n) => n.html.slice(0, 160)).join(" | ")}`),
  };
}
