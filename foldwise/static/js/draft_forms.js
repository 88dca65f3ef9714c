// The two kinds of form that have a draft. Each can `read` the draft's values from its form, and `show` others in it.
import { entriesOf, fill, valuesOf } from "./fields.js";
import { button, element } from "./page.js";

/** A student's answer, whose draft has a value for each field. */
export const answer = {
  read: ({ form }) => valuesOf(form),
  show: ({ form }, values) => fill(form, Object.entries(values), (name) => name in values),
};

// Only the server can draw rows that the form lacks. If it fails the form stays inert, so typing cannot replace the draft.
function redraw(form, entries) {
  const values = { action: "redraw" };
  for (const [name, value] of entries) values[name] = [...(values[name] ?? []), value];
  form.inert = true;
  window.htmx.ajax("post", location.pathname, { target: form, select: `#${form.id}`, swap: "outerHTML", values });
}

/** An editor. Its fields come and go and depend on each other, so its draft has one value: all of them. */
export const page = {
  // Empty while the form is as the server holds it.
  read({ form, original }) {
    const entries = JSON.stringify(entriesOf(form));
    return { form: entries === original ? "" : entries };
  },

  show(draft, { form: kept }) {
    const { form, original } = draft;
    if (!kept || kept === JSON.stringify(entriesOf(form))) return [];
    const changed = fill(form, JSON.parse(kept));
    if ("redraws" in form.dataset && kept !== JSON.stringify(entriesOf(form))) redraw(form, JSON.parse(kept));
    if (kept !== original && !document.getElementById("restored")) {
      const notice = element("div", { id: "restored", className: "notice row apart", role: "status" });
      notice.append("These are changes of yours that are not saved yet.", button("Discard them", draft.discard));
      (form.closest(".columns") ?? form).before(notice);
    }
    return changed;
  },
};
