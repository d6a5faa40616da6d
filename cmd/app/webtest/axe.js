// Runs axe-core's serious rules on what shapes.js has found, and returns the findings and the shapes that were judged.
async () => {
  const { markup, texts, exclude } = window.inspection;
  const serious = ({ impact }) => impact === "serious" || impact === "critical";
  const needed = ({ id }) => (["color-contrast", "link-in-text-block"].includes(id) ? texts : markup).length > 0;
  const skipped = axe._audit.rules.filter((rule) => (rule.impact && !serious(rule)) || !needed(rule));
  const rules = Object.fromEntries(skipped.map(({ id }) => [id, { enabled: false }]));
  const { violations, passes } = await axe.run({ exclude }, { rules, selectors: false, elementRef: true, preload: false });
  const legible = new Set(passes.find(({ id }) => id === "color-contrast")?.nodes.map(({ element }) => element));
  return {
    Shapes: [...markup, ...texts.map(({ element, colours, use }) => (legible.has(element) ? colours : use))],
    Findings: violations.filter(serious).map((v) => `${v.id}: ${v.help}: ${v.nodes.slice(0, 3).map((n) => n.html.slice(0, 160)).join(" | ")}`),
  };
}
