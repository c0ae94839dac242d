// Keeps the draft, and as much of its history as fits, across reloads.
import { readScene } from "./draft.js";
import { preference, setPreference } from "./preferences.js";

/** @import { Draft, Version } from "./draft.js" */

const HISTORY_CHARACTERS = 500000;
const DELAY_MS = 1000;

/**
 * As stored: the text stands for the scene, unless it is broken.
 * @typedef {{text?: string, scene?: Scene}} Stored
 */

/** @type {(version: Version) => Stored} */
const stored = ({ text, scene, broken }) => (broken || !text ? { text, scene } : { text });

/** @type {(version: Stored) => Version} */
function restored({ text, scene }) {
    const read = text === undefined ? scene : readScene(text);
    return { text, scene: read ?? scene ?? {}, broken: !read };
}

/** The history of the last visit, if there was one. */
export function savedHistory() {
    /** @type {{versions: Stored[], at: number}} */
    const { versions, at } = preference("draft", { versions: [], at: 0 });
    return versions?.[at] && { versions: versions.map(restored), at };
}

/** @param {Draft} draft */
function save(draft) {
    const { versions, at } = draft.history;
    const size = JSON.stringify(stored(versions[at])).length;
    const reach = Math.floor(HISTORY_CHARACTERS / size / 2);
    return [reach, 0].some((steps) =>
        setPreference("draft", {
            versions: versions.slice(Math.max(at - steps, 0), at + steps + 1).map(stored),
            at: Math.min(at, steps),
        }),
    );
}

/** @param {Draft} draft */
export function startAutosave(draft) {
    let timer = 0;
    draft.watch(() => {
        clearTimeout(timer);
        timer = setTimeout(() => save(draft), DELAY_MS);
    });
    addEventListener("pagehide", () => save(draft));
    addEventListener("beforeunload", (event) => {
        if (!save(draft)) {
            event.preventDefault(); // the browser then asks before the scene is lost
        }
    });
}
