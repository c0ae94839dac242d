// The inspector's building blocks: a field with its label and help, a group that folds, a button.
import { button, byId, element, icon, iconButton, prose, setText } from "../lib/dom.js";
import { Parts } from "../lib/parts.js";
import { inputsFor } from "./widgets.js";

/** @import { Maker, Part } from "../lib/parts.js" */
/** @import { Field } from "./widgets.js" */

/** @param {Schema} schema */
function helpFor({ description = "", "x-unset": unset }) {
    return unset ? `${description} If left out: ${unset}.` : description;
}

/** @type {(name: string) => (string | Node)[]} lets an engine's long names wrap between words */
const breakable = (name) =>
    name.split(/(?<=[a-z])(?=[A-Z])/).flatMap((word) => [word, element("wbr")]);

/** @type {Maker<Field>} */
export function fieldRow(field) {
    const { pointer, schema } = field();
    const id = `field${pointer}`;
    const inputs = inputsFor(field, id);
    const reset = iconButton("reset", `Reset ${schema.title}`, () => {
        (field().reset ?? field().set)(undefined);
        document.getElementById(id)?.focus();
    });
    const fault = element("p", { class: "fault-note", hidden: true });
    const row = element(
        "div",
        { "class": "field", "data-pointer": pointer },
        element("label", { for: id }, ...breakable(schema.title)),
        element("div", { class: "inputs" }, ...inputs.nodes),
        reset,
        element("p", { class: "help", id: `${id}:help` }, ...prose(helpFor(schema))),
        fault,
    );
    for (const input of row.querySelectorAll("input, select")) {
        input.setAttribute("aria-describedby", `${id}:help`);
    }
    return {
        element: row,
        update() {
            const {
                given,
                resettable = true,
                shallow,
                studio: {
                    notices: { problem },
                },
            } = field();
            inputs.update();
            row.classList.toggle("given", given);
            const within = !shallow && problem?.pointer?.startsWith(`${pointer}/`);
            fault.hidden = problem?.pointer !== pointer && !within;
            reset.hidden = !given || (!resettable && fault.hidden);
            setText(fault, fault.hidden ? "" : (problem?.message ?? ""));
        },
    };
}

/**
 * @typedef {object} Group
 * @property {string} style a class of style/inspector.css
 * @property {string} title
 * @property {string} [note]
 * @property {boolean} open at first
 * @property {boolean} [atFault] opens it, as the scene's problem lies within
 * @property {number} [selected] the turn of the selection, which opens it and brings it into view
 * @property {() => Part[]} parts asked for only while the group is open
 * @property {() => void} [remove]
 */

/** @type {Maker<Group>} */
export function group(props) {
    const { style, title, remove } = props();
    const [name, note] = [element("b"), element("span", { class: "note" })];
    const body = element("div");
    const parts = new Parts(body);
    const fold = element(
        "details",
        { open: props().open },
        element("summary", {}, icon("more"), name, note),
        body,
    );
    /** @type {Pick<Group, "atFault" | "selected">} */
    let before = {};
    const update = () => {
        const { atFault, selected } = props();
        const newlySelected = selected !== undefined && selected !== before.selected;
        fold.open ||= newlySelected || Boolean(atFault && !before.atFault);
        before = { atFault, selected };
        setText(name, props().title);
        setText(note, props().note ?? "");
        whole.classList.toggle("selected", selected !== undefined);
        parts.show(fold.open ? props().parts() : []);
        if (newlySelected) {
            whole.scrollIntoView({
                block: whole.offsetHeight > innerHeight / 3 ? "start" : "nearest",
            });
        }
    };
    fold.addEventListener("toggle", update);
    const removal =
        remove &&
        iconButton("trash", `Remove ${title}`, () => {
            // The button is about to go, and a keyboard user's place with it.
            /** @type {HTMLElement} */ (byId("controls").lastElementChild).focus({
                preventScroll: true,
            });
            props().remove?.();
        });
    const attributes = { "class": style, "role": "group", "aria-label": title };
    const whole = element("div", attributes, fold, removal);
    return { element: whole, update };
}

/** @type {Maker<{title: string, parts: Part[]}>} fields that belong to the row above them */
export function indented(props) {
    const body = element("div", {
        "class": "indented",
        "role": "group",
        "aria-label": props().title,
    });
    const parts = new Parts(body);
    return { element: body, update: () => parts.show(props().parts) };
}

/** @type {Maker<{title: string, icon: string, act: () => void}>} */
export function action(props) {
    const { title, icon: name } = props();
    return {
        element: button({ class: "action" }, () => props().act(), icon(name), title),
        update() {},
    };
}

/** @type {Maker<{text: string, offer?: {title: string, act: () => void}}>} */
export function hint(props) {
    const { text, offer } = props();
    const accept = offer && button({}, () => props().offer?.act(), offer.title);
    return { element: element("p", { class: "hint" }, text, accept), update() {} };
}
