// Ordering and clicking on plots. Both only fill in ordinary fields, which also work without this script.
// Every listener is on the document, because forms are swapped in after it has loaded.

const ARROWS = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowDown: ["y", -1], ArrowUp: ["y", 1] };

// All values are set before any event fires, so that an autosave never sees half a change.
function fill(changes) {
  const changed = changes.filter(([field, value]) => field.value !== value);
  for (const [field, value] of changed) field.value = value;
  for (const [field] of changed) field.dispatchEvent(new Event("input", { bubbles: true }));
}

function announce(widget, text) {
  widget.querySelector("[aria-live]").textContent = text;
}

// The others move around the item that has the focus, since moving it would take the focus away.
function arrange(items) {
  const still = Math.max(
    0,
    items.findIndex((item) => item.contains(document.activeElement)),
  );
  items[still].before(...items.slice(0, still));
  items[still].after(...items.slice(still + 1));
}

function moveItem(item, wanted) {
  const items = [...item.parentElement.children].filter((other) => other !== item);
  const index = Math.max(0, Math.min(items.length, wanted));
  items.splice(index, 0, item);
  arrange(items);
  fill(items.map((each, place) => [each.querySelector("select"), `${place + 1}`]));
  announce(item.closest(".q-ordering"), `Now in place ${index + 1} of ${items.length}.`);
}

function followMenu(menu) {
  const item = menu.closest("li");
  const items = [...item.parentElement.children];
  const byPlace = items.map((_, place) => items.find((each) => each.querySelector("select").value === `${place + 1}`));
  // Every place is taken when a saved order has been put back. Otherwise the student chose one item's place.
  if (byPlace.every(Boolean)) arrange(byPlace);
  else moveItem(item, menu.value - 1);
}

// One axis of a plot. A share runs from 0 to 1 across the picture, from its lower left.
function axis(widget, name) {
  const [low, high, start, end] = JSON.parse(widget.dataset.scales)[name];
  const field = widget.querySelector(`[data-axis=${name}] input`);
  // A question that asks only how far along has no field for the height.
  if (!field) return { share: (start + end) / 2, at: () => null, write: () => null };
  const decimals = Math.max(0, 2 - Math.floor(Math.log10((high - low) / 2)));
  const clamp = (value) => Math.max(low, Math.min(high, value));
  const typed = Number(field.value.trim().replace(",", ".").replace("−", "-") || NaN);
  return {
    field,
    span: high - low,
    value: Number.isFinite(typed) ? clamp(typed) : (low + high) / 2,
    share: typed === clamp(typed) ? start + ((typed - low) / (high - low)) * (end - start) : null,
    at: (share) => low + ((share - start) / (end - start)) * (high - low),
    write: (value) => [field, `${clamp(Number(value.toFixed(decimals)))}`],
  };
}

function place(widget, ...coordinates) {
  const changes = coordinates.filter(Boolean);
  fill(changes);
  announce(widget, `Marker at ${changes.map(([, value]) => value).join(", ")}.`);
}

function drawMarker(widget) {
  const [x, y] = [axis(widget, "x").share, axis(widget, "y").share];
  const marker = widget.querySelector(".q-marker");
  marker.setAttribute("visibility", x === null || y === null ? "hidden" : "visible");
  marker.setAttribute("x", `${100 * x}%`);
  marker.setAttribute("y", `${100 * (1 - y)}%`);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".q-ordering [data-move]");
  if (button) {
    const item = button.closest("li");
    moveItem(item, [...item.parentElement.children].indexOf(item) + Number(button.dataset.move));
  }
  if (event.target.matches(".q-click:enabled .q-canvas")) {
    const widget = event.target.closest(".q-click");
    const [x, y] = [axis(widget, "x"), axis(widget, "y")];
    const box = event.target.getBoundingClientRect();
    place(
      widget,
      x.write(x.at((event.clientX - box.left) / box.width)),
      y.write(y.at((box.bottom - event.clientY) / box.height)),
    );
  }
});

document.addEventListener("keydown", (event) => {
  if (!(event.key in ARROWS) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (!event.target.matches(".q-click:enabled .q-canvas")) return;
  event.preventDefault();
  const widget = event.target.closest(".q-click");
  const [moving, direction] = ARROWS[event.key];
  const [x, y] = ["x", "y"].map((name) => {
    const { value, span, write } = axis(widget, name);
    return write(name === moving ? value + (direction * span) / (event.shiftKey ? 10 : 100) : value);
  });
  place(widget, x, y);
});

// This captures, so that the other places are renumbered before an autosave reads the form.
document.addEventListener(
  "input",
  ({ target }) => {
    target.closest(".q")?.classList.add("q-changed");
    if (target.matches(".q-click input")) drawMarker(target.closest(".q-click"));
    if (target.matches(".q-ordering select") && target.value) followMenu(target);
  },
  true,
);
