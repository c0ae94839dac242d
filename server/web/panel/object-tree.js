// The tree of objects, and the buttons that add, duplicate and delete them.
import { button, element, icon, iconButton } from "../lib/dom.js";
import { flatten, kindOf, listOf } from "../lib/objects.js";
import { samePath } from "../state/selection.js";

/** @import { Maker } from "../lib/parts.js" */

const MOST_ROWS = 300; // of a larger tree, those around the selected one are shown

/**
 * @typedef {object} Bar
 * @property {string[]} kinds
 * @property {(kind: string) => void} add
 * @property {(() => void) | undefined} duplicate
 * @property {(() => void) | undefined} remove
 *
 * @typedef {object} Tree
 * @property {Json} objects
 * @property {Path | undefined} selected
 * @property {(path: Path) => boolean} isAtFault
 * @property {(path: Path) => void} select
 */

/** @type {Maker<Bar>} */
export function objectBar(bar) {
    const kinds = element(
        "div",
        { "class": "kinds", "role": "group", "aria-label": "Object to add", "hidden": true },
        ...bar().kinds.map((kind) =>
            button(
                {},
                () => {
                    setOpen(false);
                    add.focus();
                    bar().add(kind);
                },
                kind,
            ),
        ),
    );
    /** @param {boolean} open */
    const setOpen = (open) => {
        kinds.hidden = !open;
        add.ariaExpanded = String(open);
    };
    const add = button(
        { "class": "action", "aria-expanded": "false" },
        () => setOpen(kinds.hidden),
        icon("plus"),
        "Add object",
    );
    const duplicate = iconButton("copy", "Duplicate object", () => bar().duplicate?.());
    const remove = iconButton("trash", "Delete object", () => {
        add.focus(); // this button is about to be disabled
        bar().remove?.();
    });
    return {
        element: element("div", { class: "object-bar" }, add, duplicate, remove, kinds),
        update() {
            duplicate.disabled = !bar().duplicate;
            remove.disabled = !bar().remove;
        },
    };
}

/** @param {Json} object */
function describe(object) {
    const copies = object?.scatter ? "scattered" : listOf(object?.instances).length;
    return `${kindOf(object)}${copies ? `, ${copies === "scattered" ? copies : `× ${copies}`}` : ""}`;
}

/** @type {Maker<Tree>} */
export function objectTree(tree) {
    const list = element("div", { "class": "tree", "role": "tree", "aria-label": "Objects" });
    const note = element("p", { class: "hint" });
    let shown = "";
    list.addEventListener("keydown", (event) => {
        const nodes = flatten(tree().objects);
        const at = nodes.findIndex(({ path }) => samePath(tree().selected, path));
        const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: nodes.length - 1 }[
            event.key
        ];
        if (next !== undefined && nodes[next]) {
            event.preventDefault();
            tree().select(nodes[next].path);
        }
    });

    function update() {
        const { objects, selected, isAtFault } = tree();
        const nodes = flatten(objects);
        const at = nodes.findIndex(({ path }) => samePath(selected, path));
        const first = Math.max(Math.min(at - MOST_ROWS / 2, nodes.length - MOST_ROWS), 0);
        const rows = nodes.slice(first, first + MOST_ROWS).map(({ object, path }, index) => ({
            path,
            name: String(object?.name ?? object?.entry ?? `Object ${first + index + 1}`),
            kind: describe(object),
            chosen: first + index === at,
            reached: first + index === Math.max(at, 0),
            fault: isAtFault(path),
        }));
        const content = JSON.stringify([rows, nodes.length]);
        if (content === shown) {
            return;
        }
        shown = content;
        const hadFocus = list.contains(document.activeElement);
        const items = rows.map(({ path, name, kind, chosen, reached, fault }) => {
            const attributes = {
                "role": "treeitem",
                "aria-label": name,
                "aria-level": path.length / 2,
                "aria-selected": String(chosen),
                "tabindex": reached ? 0 : -1,
                "class": fault && "at-fault",
            };
            const item = button(
                attributes,
                () => tree().select(path),
                element("b", {}, name),
                element("span", { class: "note" }, kind),
            );
            item.style.setProperty("--level", String(path.length / 2 - 1));
            return item;
        });
        list.replaceChildren(...items);
        list.hidden = nodes.length === 0;
        const window =
            nodes.length > MOST_ROWS
                ? `Objects ${first + 1} to ${first + rows.length} of ${nodes.length}. `
                : "";
        note.textContent =
            window +
            (at < 0 && nodes.length > 0
                ? "Choose an object here, or click it in the picture."
                : "");
        items[at - first]?.scrollIntoView({ block: "nearest" });
        if (hadFocus) {
            items[at - first]?.focus();
        }
    }
    return { element: element("div", {}, list, note), update };
}
