// The parts of CodeMirror that static/js/editor.js uses.

export { indentWithTab } from "@codemirror/commands";
export { python } from "@codemirror/lang-python";
export { indentUnit, syntaxHighlighting } from "@codemirror/language";
export { Prec } from "@codemirror/state";
export { keymap } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
export { basicSetup, EditorView } from "codemirror";
