// The JSON editor, kept in step with the draft both ways.
import { byId, element, prose } from "./lib/dom.js";
import { pointerKeys } from "./lib/json.js";
import { locate } from "./lib/json-text.js";
import { preference, setPreference } from "./state/preferences.js";

/** @import { Studio } from "./main.js" */

const SYNC = "sync"; // the origin of changes that come from the draft

/**
 * How many characters two texts share at their start, and then at their end.
 * @param {string} a
 * @param {string} b
 */
function sharedEnds(a, b) {
    const shorter = Math.min(a.length, b.length);
    let [head, tail] = [0, 0];
    while (head < shorter && a[head] === b[head]) {
        head++;
    }
    while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) {
        tail++;
    }
    return [head, tail];
}

export class Editor {
    #studio;
    #pane = byId("source");
    #code;
    /** @type {{clear: () => void}[]} */
    #marks = [];

    /** @param {Studio} studio */
    constructor(studio) {
        const { draft, notices } = (this.#studio = studio);
        this.#code = CodeMirror(byId("editor"), {
            mode: { name: "javascript", json: true },
            theme: "brume",
            lineNumbers: true,
            lineWrapping: true,
            matchBrackets: true,
            autoCloseBrackets: true,
            screenReaderLabel: "Scene JSON",
            dragDrop: false,
            extraKeys: { "Tab": false, "Shift-Tab": false }, // Tab leaves, as from any control
        });
        // There is one history, for the text and the controls alike.
        Object.assign(CodeMirror.commands, { undo: () => draft.undo(), redo: () => draft.redo() });
        this.#code.on("changes", (_, changes) => {
            if (changes.some(({ origin }) => origin !== SYNC)) {
                draft.setText(this.#code.getValue(), "typing");
            }
        });
        draft.watchFrames(() => this.#sync());
        notices.onProblem.push(() => this.#markProblem());
        byId("source-toggle").addEventListener("click", () => this.#setShown(this.#pane.hidden));
        byId("problem-locate").addEventListener("click", () => this.#goToProblem());
        this.#setShown(preference("editor", false));
    }

    /** @param {boolean} shown */
    #setShown(shown) {
        this.#pane.hidden = !shown;
        byId("source-toggle").ariaPressed = String(shown);
        setPreference("editor", shown);
        this.#code.refresh();
        this.#markProblem();
    }

    get #text() {
        return this.#studio.draft.text.replace(/\r\n?/g, "\n");
    }

    /** Replaces only what differs, so that the cursor and the scroll position stay. */
    #sync() {
        if (this.#pane.hidden) {
            return;
        }
        const [old, text] = [this.#code.getValue(), this.#text];
        if (old !== text) {
            const [head, tail] = sharedEnds(old, text);
            this.#code.replaceRange(
                text.slice(head, text.length - tail),
                this.#code.posFromIndex(head),
                this.#code.posFromIndex(old.length - tail),
                SYNC,
            );
        }
    }

    #problemRange() {
        const {
            draft,
            notices: { problem },
        } = this.#studio;
        if (problem?.line) {
            const line = Math.min(problem.line - 1, this.#code.lastLine());
            const ch = Math.min(problem.column ?? 1, this.#code.getLine(line).length);
            return [
                { line, ch: Math.max(ch - 1, 0) },
                { line, ch: Math.max(ch, 1) },
            ];
        }
        const keys = pointerKeys(draft.broken ? "" : (problem?.pointer ?? ""));
        const { from, to } = keys.length > 0 ? locate(this.#text, keys) : { from: 0, to: 1 };
        return [this.#code.posFromIndex(from), this.#code.posFromIndex(to)];
    }

    #markProblem() {
        const { problem } = this.#studio.notices;
        this.#sync();
        this.#marks.splice(0).forEach((mark) => mark.clear());
        if (problem && !this.#pane.hidden) {
            const [from, to] = this.#problemRange();
            this.#marks = [
                this.#code.markText(from, to, { className: "fault" }),
                this.#code.addLineWidget(
                    to.line,
                    element("p", { class: "fault-note" }, ...prose(problem.message)),
                ),
            ];
        }
    }

    #goToProblem() {
        this.#setShown(true);
        const [from, to] = this.#problemRange();
        this.#code.focus();
        this.#code.setSelection(from, to);
        this.#code.scrollIntoView(from, 120);
    }
}
