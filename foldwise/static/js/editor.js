// CodeMirror in place of a textarea, which goes on holding the text for its form.
import * as cm from "../vendor/codemirror.js";

// Left to itself, the browser carries the old text's colour over as an inline style, which our policy blocks.
function typeOverSelection(event, view) {
  const wraps = /^[([{'"]$/.test(event.data);
  const drawn = getSelection();
  if (event.inputType !== "insertText" || drawn.isCollapsed || wraps) return false;
  // A long selection reaches lines that are not drawn, so the editor's own is better where it has one.
  if (view.state.selection.main.empty) {
    const anchor = view.posAtDOM(drawn.anchorNode, drawn.anchorOffset);
    view.dispatch({ selection: { anchor, head: view.posAtDOM(drawn.focusNode, drawn.focusOffset) } });
  }
  view.dispatch(view.state.replaceSelection(event.data ?? ""), { userEvent: "input.type" });
  return true;
}

// Tab indents only once someone has clicked or typed in the editor, so that tabbing through a page cannot change
// the code. Esc makes it leave again, also where that key closes a list of completions.
const tabLeavesUntilUsed = {
  focus: (event, view) => event.relatedTarget && view.setTabFocusMode(true),
  click: (_, view) => view.setTabFocusMode(false),
  keydown: ({ key }, view) => !["Tab", "Shift"].includes(key) && view.setTabFocusMode(key === "Escape"),
};

export function edit(area) {
  if (area.hidden) return;
  const run = () => {
    area.form.querySelector("[data-shortcut]")?.click();
    return true;
  };
  const view = new cm.EditorView({
    doc: area.value,
    extensions: [
      cm.Prec.highest(cm.keymap.of([{ key: "Mod-Enter", run }])),
      cm.basicSetup,
      cm.keymap.of([cm.indentWithTab]),
      cm.EditorView.lineWrapping,
      cm.EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      cm.EditorView.domEventObservers(tabLeavesUntilUsed),
      cm.python(),
      cm.indentUnit.of("    "),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.EditorView.cspNonce.of(document.querySelector("script[nonce]").nonce),
      cm.EditorView.contentAttributes.of({ "aria-label": area.dataset.editor, tabindex: "0" }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        area.value = state.doc.toString();
        area.dispatchEvent(new Event("input", { bubbles: true }));
      }),
    ],
  });
  const follow = () => {
    const shown = view.state.doc.toString();
    if (area.value !== shown) view.dispatch({ changes: { from: 0, to: shown.length, insert: area.value } });
  };
  area.addEventListener("input", follow);
  area.form.addEventListener("reset", () => setTimeout(follow));
  area.after(view.dom);
  area.hidden = true;
}
