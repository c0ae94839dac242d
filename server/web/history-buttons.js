// Undo and redo, by button and from the keyboard.
import { byId } from "./lib/dom.js";

/** @import { Draft } from "./state/draft.js" */

/** @param {Draft} draft */
export function startHistoryButtons(draft) {
    const [undo, redo] = ["undo", "redo"].map((id) => byId(id, HTMLButtonElement));
    undo.addEventListener("click", () => draft.undo());
    redo.addEventListener("click", () => draft.redo());
    draft.watchFrames(() => {
        undo.disabled = !draft.canUndo;
        redo.disabled = !draft.canRedo;
    });
    addEventListener("keydown", (event) => {
        const key = event.key.toLowerCase();
        const handled = event.defaultPrevented || document.querySelector("dialog[open]");
        if (handled || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) {
            return;
        }
        event.preventDefault();
        if (key === "y" || event.shiftKey) {
            draft.redo();
        } else {
            draft.undo();
        }
    });
}
