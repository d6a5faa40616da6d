// Returns axe-core's serious findings, outside the parts that shapes.js has left in window.knownParts.
async () => {
  const serious = ({ impact }) => impact === "serious" || impact === "critical";
  const rules = Object.fromEntries(axe._audit.rules.filter((rule) => rule.impact && !serious(rule)).map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run({ exclude: window.knownParts }, { rules, resultTypes: ["violations"], preload: false });
  return violations.filter(serious).map((v) => `${v.id}: ${v.help}: ${v.nodes.slice(0, 3).map((n) => n.html.slice(0, 160)).join(" | ")}`);
}
