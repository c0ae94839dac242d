// The scene being edited, with its history. Controls edit the value and the editor edits the text;
// each follows from the other.
import { isObject, pretty, withValue } from "../lib/json.js";
import { parseExactly } from "../lib/json-text.js";

const MAX_STEPS = 200;
const PAUSE_MS = 800; // edits of one thing that follow faster than this are one step to undo

/**
 * @typedef {object} Version
 * @property {Scene} scene while the text is broken, the last one that could be read
 * @property {string} [text] printed from the scene when first needed
 * @property {boolean} [broken]
 *
 * @typedef {{versions: Version[], at: number}} History
 */

/**
 * The text as a scene, if it is one JSON object.
 * @param {string} text
 * @returns {Scene | undefined}
 */
export function readScene(text) {
    try {
        const value = parseExactly(text.replace(/^\uFEFF/, ""));
        return isObject(value) ? value : undefined;
    } catch {
        return undefined;
    }
}

/** @param {string} text of a scene */
export function newHistory(text) {
    return { versions: [{ text, scene: readScene(text) ?? {} }], at: 0 };
}

export class Draft {
    /** True during a drag, when more edits are about to follow. */
    live = false;
    /** Whether anything has changed since the page was loaded. */
    edited = false;
    /** Called when the user edits, undoes or redoes. */
    onEdit = () => {};
    /** Called in place of an edit that would overwrite text which cannot be read yet. */
    onRefused = () => {};
    /** @type {Version[]} */
    #versions;
    #at;
    #subject = "";
    #editedAt = 0;
    /** @type {(() => void)[]} */
    #listeners = [];

    /** @param {History} history */
    constructor({ versions, at }) {
        this.#versions = versions;
        this.#at = at;
    }

    get history() {
        return { versions: this.#versions, at: this.#at };
    }

    get scene() {
        return this.#versions[this.#at].scene;
    }

    get text() {
        return (this.#versions[this.#at].text ??= `${pretty(this.scene)}\n`);
    }

    get broken() {
        return this.#versions[this.#at].broken ?? false;
    }

    get canUndo() {
        return this.#at > 0;
    }

    get canRedo() {
        return this.#at < this.#versions.length - 1;
    }

    /** @param {() => void} listener called now, and after each change */
    watch(listener) {
        this.#listeners.push(listener);
        listener();
    }

    /** @param {() => void} listener the same, but at most once for each frame that is painted */
    watchFrames(listener) {
        let frame = 0;
        this.watch(() => {
            cancelAnimationFrame(frame);
            frame = requestAnimationFrame(listener);
        });
    }

    /**
     * @param {Path} path
     * @param {Json} value undefined removes the field
     * @param {{live?: boolean, subject?: string}} [options] a live edit must end with `settle`;
     *     quick edits of one subject are undone together
     */
    set(path, value, { live = false, subject = "" } = {}) {
        if (this.broken) {
            this.onRefused();
        } else {
            this.#record({ scene: withValue(this.scene, path, value) }, subject, live);
        }
    }

    /**
     * Takes up another draft, whose steps then follow this one's.
     * @param {History} history
     */
    append({ versions, at }) {
        versions.slice(0, at + 1).forEach((version) => this.#add(version, false));
        this.#subject = "";
        this.#changed(false);
    }

    /**
     * @param {string} text
     * @param {string} [subject]
     */
    setText(text, subject = "") {
        const scene = readScene(text);
        this.#record({ text, scene: scene ?? this.scene, broken: !scene }, subject, false);
    }

    /**
     * Lets time pass, which is a live edit but no step to undo.
     * @param {number} time
     */
    advance(time) {
        this.#versions[this.#at] = { scene: { ...this.scene, time } };
        this.#subject = performance.now() - this.#editedAt < PAUSE_MS ? this.#subject : "";
        this.#changed(true);
    }

    settle() {
        if (this.live) {
            this.#changed(false);
        }
    }

    undo() {
        this.#travel(this.canUndo ? -1 : 0);
    }

    /** Undoes the last edit for good. */
    retract() {
        this.undo();
        this.#versions = this.#versions.slice(0, this.#at + 1);
    }

    redo() {
        this.#travel(this.canRedo ? 1 : 0);
    }

    /** @param {number} steps */
    #travel(steps) {
        this.onEdit();
        this.#at += steps;
        this.#subject = "";
        this.#changed(false);
    }

    /**
     * @param {Version} version
     * @param {string} subject
     * @param {boolean} live
     */
    #record(version, subject, live) {
        const continues =
            subject !== "" &&
            subject === this.#subject &&
            (this.live || performance.now() - this.#editedAt < PAUSE_MS);
        this.onEdit();
        this.#add(version, continues);
        this.#subject = subject;
        this.#editedAt = performance.now();
        this.#changed(live);
    }

    /**
     * @param {Version} version
     * @param {boolean} replaces the current one
     */
    #add(version, replaces) {
        const before = this.#versions.slice(0, replaces ? this.#at : this.#at + 1);
        this.#versions = [...before.slice(-MAX_STEPS), version];
        this.#at = this.#versions.length - 1;
    }

    /** @param {boolean} live */
    #changed(live) {
        this.edited = true;
        this.live = live;
        this.#listeners.forEach((listener) => listener());
    }
}
