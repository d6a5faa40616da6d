// The console on /developers makes one REST call with the key that is typed into it, and keeps nothing.
on("change", "[data-console] select", (select) => {
  select.form.elements.input.value = select.selectedOptions[0].dataset.example;
});

function consoleRequest(route, input) {
  const [method, template] = route.split(" ");
  const take = (name) => [input[name], delete input[name]][0];
  const path = template.replace(/\{(\w+)\}/g, (_, name) => {
    if (!input[name]) throw new Error(`${name} is required.`);
    return encodeURIComponent(take(name));
  });
  const key = take("idempotency_key");
  const changes = method === "PATCH" ? take("changes") : undefined;
  const body = method === "GET" ? undefined : JSON.stringify(changes ?? input);
  const query = new URLSearchParams();
  for (const [name, value] of body && !changes ? [] : Object.entries(input)) {
    query.set(name === "query" ? "q" : name, value?.constructor === Object ? JSON.stringify(value) : value);
  }
  const headers = body ? { "Content-Type": "application/json", "Idempotency-Key": key ?? `console-${Date.now()}` } : {};
  return { method, headers, body, address: `${location.origin}/api/v1${path}${query.size ? `?${query}` : ""}` };
}

on("submit", "[data-console]", async (form, event) => {
  event.preventDefault();
  const { route, input, key, reply } = form.elements;
  const send = form.querySelector("button");
  send.disabled = true;
  try {
    const { address, ...request } = consoleRequest(route.value, JSON.parse(input.value || "{}"));
    request.headers.Authorization = `Bearer ${key.value.trim()}`;
    const response = await fetch(address, { ...request, credentials: "omit" });
    const units = response.headers.get("ClaimCompass-Units-Charged");
    reply.value = `${request.method} ${address}\n${response.status}, units charged: ${units}\n\n${JSON.stringify(await response.json(), null, 2)}`;
  } catch (error) {
    reply.value = error.message;
  }
  send.disabled = false;
});
