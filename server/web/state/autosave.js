// Keeps the draft, and as much of its history as fits, across reloads and visits.
//
// Each tab has its own copy. The copy for the next visit is that of the tab that was last edited,
// and one that it replaces goes on a shelf, so that no tab's work is lost to another's.
import { readScene } from "./draft.js";
import { preference, setPreference, setShared, shared } from "./preferences.js";

/** @import { Draft, History, Version } from "./draft.js" */

const HISTORY_CHARACTERS = 500000;
const DELAY_MS = 1000;
const SHELF_LENGTH = 6;

/**
 * As stored: the text stands for the scene, unless it is broken.
 * @typedef {{text?: string, scene?: Scene}} Stored
 *
 * @typedef {object} Saved
 * @property {Stored[]} versions
 * @property {number} at
 * @property {string} [visit] one loading of the page, which wrote this
 * @property {number} [time] when it did, in milliseconds since 1970
 */

/** @type {Saved} */
const NOTHING = { versions: [], at: 0 };
const VISIT = crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @type {(version: Version) => Stored} */
const stored = ({ text, scene, broken }) => (broken || !text ? { text, scene } : { text });

/** @type {(version: Stored) => Version} */
function restored({ text, scene }) {
    const read = text === undefined ? scene : readScene(text);
    return { text, scene: read ?? scene ?? {}, broken: !read };
}

/** @type {(saved: Saved) => History | undefined} */
const historyOf = ({ versions, at }) => versions?.[at] && { versions: versions.map(restored), at };

/** @type {(saved: Saved, steps: number) => Saved} with that many steps to undo and to redo */
const trimmed = (saved, steps) => ({
    ...saved,
    versions: saved.versions.slice(Math.max(saved.at - steps, 0), saved.at + steps + 1),
    at: Math.min(saved.at, steps),
});

/** The history of this tab or, in a new one, of the tab that was last edited. */
export function savedHistory() {
    return historyOf(preference("draft", NOTHING));
}

/** @returns {Saved[]} the newest first */
const shelf = () => shared("shelf", []);

/** The drafts that other tabs left behind. */
export function shelvedDrafts() {
    return shelf()
        .filter(({ visit }) => visit !== VISIT)
        .flatMap((saved) => {
            const history = historyOf(saved);
            return history ? [{ history, time: saved.time }] : [];
        });
}

/**
 * @param {Saved} draft
 * @param {Saved} base what this tab last read or wrote
 */
function share(draft, base) {
    const last = shared("draft", NOTHING);
    /** @type {(saved: Saved) => boolean} whether this tab's draft has not grown out of it */
    const isForeign = ({ visit, time }) =>
        visit !== VISIT && (visit !== base.visit || time !== base.time);
    const replaced = last.versions?.length > 0 && isForeign(last) ? [last] : [];
    const others = shelf().filter(
        (one) => isForeign(one) && !replaced.some(({ visit }) => visit === one.visit),
    );
    const kept = [...replaced, ...others].slice(0, SHELF_LENGTH);
    const bare = kept.map((one) => trimmed(one, 0));
    // With little room, histories go before scenes do, and older scenes before the last two.
    return [
        [draft, kept],
        [draft, bare],
        [trimmed(draft, 0), bare],
        [trimmed(draft, 0), bare.slice(0, 1)],
    ].some(([own, shelved]) => setShared("shelf", shelved) && setShared("draft", own));
}

/**
 * @param {Draft} draft
 * @param {() => void} onShelved called when the shelf may have changed
 */
export function startAutosave(draft, onShelved) {
    let base = preference("draft", NOTHING);
    const current = () => draft.history.versions[draft.history.at];
    // A scene that came by a link is not saved yet; a restored one, or the first example, is.
    let saved = draft.edited ? undefined : current();
    // A reload then shows this tab's draft, whatever other tabs do meanwhile.
    setPreference("draft", base.versions?.length ? base : null, { shared: false });

    function save() {
        if (current() === saved) {
            return true;
        }
        const { versions, at } = draft.history;
        const steps = Math.floor(HISTORY_CHARACTERS / JSON.stringify(stored(current())).length / 2);
        const whole = { versions: versions.map(stored), at, visit: VISIT, time: Date.now() };
        const next = trimmed(whole, steps);
        [next, trimmed(next, 0)].some((one) => setPreference("draft", one, { shared: false }));
        const before = JSON.stringify(shelf().map(({ time }) => time));
        if (share(next, base)) {
            [base, saved] = [next, current()];
        }
        if (before !== JSON.stringify(shelf().map(({ time }) => time))) {
            onShelved();
        }
        return current() === saved;
    }

    let timer = 0;
    draft.watch(() => {
        clearTimeout(timer);
        timer = setTimeout(save, DELAY_MS);
    });
    addEventListener("storage", ({ key }) => key?.endsWith("shelf") && onShelved());
    addEventListener("pagehide", save);
    addEventListener("beforeunload", (event) => {
        if (!save()) {
            event.preventDefault(); // the browser then asks before the scene is lost
        }
    });
}
