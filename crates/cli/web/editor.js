// The editor of rules: highlighting, completion, and faults in place. The library says what the words are.

import { describe } from "./api.js";
import { find, make, quoting } from "./dom.js";
import * as cm from "./vendor/codemirror.js";

/** @import { Fault, Language } from "./api.js" */

const NAME = /^[\p{L}_][\p{L}\p{N}_]*/u;
const COLOURS = cm.HighlightStyle.define([
  { tag: cm.tags.keyword, class: "keyword" },
  { tag: cm.tags.macroName, class: "function" },
  { tag: cm.tags.number, class: "number" },
  { tag: cm.tags.string, class: "string" },
  { tag: cm.tags.comment, class: "comment" },
]);

/** @param {Language} language */
function highlighting({ statements, keywords, functions }) {
  return cm.StreamLanguage.define({
    languageData: { commentTokens: { line: "#" } },
    token(stream) {
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^"[^"]*"?/)) return "string";
      if (stream.match(/^\d+/)) return "number";
      if (!stream.match(NAME)) {
        stream.next();
        return null;
      }
      const word = stream.current();
      if (stream.peek() === "(" && functions.some(({ name }) => name === word)) return "macroName";
      const leads = /^\s*([\p{L}\p{N}_]+\s+)?$/u.test(stream.string.slice(0, stream.start));
      return keywords.includes(word) || (leads && statements.includes(word)) ? "keyword" : null;
    },
  });
}

/**
 * Statements at the start of a line, and elsewhere the user's own names, the functions and the keywords.
 * @param {Language} language
 * @param {cm.CompletionContext} context
 */
function complete({ statements, keywords, functions }, context) {
  const { state, pos, explicit } = context;
  const from = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u)?.from ?? pos;
  const before = state.sliceDoc(state.doc.lineAt(pos).from, from);
  if ((pos - from < 2 && !explicit) || /["#]/.test(before.replace(/"[^"]*"/g, ""))) return null;
  const keyword = (/** @type {string} */ label) => ({ label, type: "keyword" });
  if (!before) return { from, options: statements.map(keyword) };
  const others = `${state.sliceDoc(0, from)} ${state.sliceDoc(pos)}`.replace(/"[^"\n]*"|#.*/g, "");
  const taken = new Set([...statements, ...keywords, ...functions.map(({ name }) => name)]);
  const names = [...new Set(others.match(/[\p{L}_][\p{L}\p{N}_]*/gu))].filter((name) => !taken.has(name));
  const options = [
    ...names.map((label) => ({ label, type: "variable", boost: 1 })),
    ...functions.map((own) => ({ label: own.name, detail: `(${own.arguments})`, type: "function" })),
    ...[...new Set([...keywords, "move"])].map(keyword),
  ];
  // A finished word offers nothing, so that Enter after it starts a line.
  return !explicit && options.some(({ label }) => label === state.sliceDoc(from, pos)) ? null : { from, options };
}

export class Editor {
  #view;
  #language = new cm.Compartment();
  #isSetting = false;

  /**
   * @param {(rules: string, isRevision: boolean) => void} onEdit also told whether some of the old text is left
   * @param {() => void} onSolve
   */
  constructor(onEdit, onSolve) {
    const solve = () => (onSolve(), true);
    this.#view = new cm.EditorView({
      parent: find("editor", HTMLElement),
      extensions: [
        cm.lineNumbers(),
        cm.history(),
        cm.bracketMatching(),
        cm.placeholder("piles n\nmove n - k for k in 1..3"),
        cm.syntaxHighlighting(COLOURS),
        cm.EditorView.lineWrapping,
        cm.EditorView.contentAttributes.of({
          id: "rules",
          "aria-labelledby": "rules-heading",
          "aria-describedby": "faults",
        }),
        cm.keymap.of([
          { key: "Mod-Enter", run: solve },
          { key: "Ctrl-Enter", run: solve },
          { key: "Tab", run: cm.acceptCompletion },
          ...cm.defaultKeymap,
          ...cm.historyKeymap,
        ]),
        this.#language.of([]),
        cm.EditorView.updateListener.of(({ docChanged, changes, startState }) => {
          if (!docChanged || this.#isSetting) return;
          let removed = 0;
          changes.iterChangedRanges((from, to) => (removed += to - from));
          onEdit(this.text, removed < startState.doc.length || removed === 1);
        }),
      ],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Ctrl+Z brings the old text back. */
  set text(insert) {
    if (insert === this.text) return;
    this.#isSetting = true;
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
    this.#isSetting = false;
  }

  /** @param {Language} language */
  teach(language) {
    const completion = cm.autocompletion({ override: [(context) => complete(language, context)] });
    this.#view.dispatch({ effects: this.#language.reconfigure([highlighting(language), completion]) });
  }

  /**
   * @param {Fault[]} faults
   * @param {"error" | "warning"} severity
   */
  mark(faults, severity) {
    const diagnostics = faults.flatMap((fault) => {
      if (fault.start === undefined) return [];
      const renderMessage = () => make("span", "", ...quoting(describe(fault)));
      return [{ from: fault.start, to: fault.end ?? fault.start, severity, message: fault.message, renderMessage }];
    });
    this.#view.dispatch(cm.setDiagnostics(this.#view.state, diagnostics));
    this.#view.contentDOM.ariaInvalid = String(severity === "error" && faults.length > 0);
  }

  /** @param {Partial<Fault>} [place] */
  focus(place) {
    if (place?.start !== undefined) {
      this.#view.dispatch({ selection: { anchor: place.start, head: place.end }, scrollIntoView: true });
    }
    this.#view.focus();
  }
}
