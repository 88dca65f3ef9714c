// Reads and fills in a form's own fields, which are those that do not begin with an underscore.

const isOwn = (name) => name && !/^(_|csrfmiddlewaretoken$)/.test(name);
const ticks = (field) => field.type === "checkbox" || field.type === "radio";
const fieldsOf = (form) =>
  [...form.elements].filter((field) => isOwn(field.name) && field.matches("input:not([type=file]), textarea, select"));

/** Return each field's name with its value. Of boxes that share a name, the ticked one gives the value. */
export function valuesOf(form) {
  const values = {};
  for (const field of fieldsOf(form)) values[field.name] ||= !ticks(field) || field.checked ? field.value : "";
  return values;
}

/** Return the form's [name, value] pairs as it would send them. */
export const entriesOf = (form) =>
  fieldsOf(form).flatMap((field) => (!ticks(field) || field.checked ? [[field.name, field.value]] : []));

/** Put [name, value] pairs into the fields that `isMeant`, and return the fields that changed. */
export function fill(form, entries, isMeant = () => true) {
  return fieldsOf(form).filter((field) => {
    if (!isMeant(field.name)) return false;
    const values = entries.filter(([name]) => name === field.name).map(([, value]) => value);
    const [property, wanted] = ticks(field) ? ["checked", values.includes(field.value)] : ["value", values[0]];
    if (wanted === undefined || field[property] === wanted) return false;
    field[property] = wanted;
    return true;
  });
}
