// The inputs for each kind of field.
import { deliver } from "../drop/delivery.js";
import { faultIn, wantedAnyway } from "../drop/trial.js";
import { hexColor } from "../lib/color.js";
import { element, iconButton } from "../lib/dom.js";
import { isObject } from "../lib/json.js";
import { compact } from "../lib/numbers.js";
import { isAssetId } from "../service/assets.js";
import { keyword } from "../service/renders.js";
import { entry, readNumber } from "./entries.js";
import { SliderScale } from "./slider-scale.js";

/** @import { Studio } from "../main.js" */
/** @import { EditOptions } from "./binding.js" */

/**
 * @typedef {object} Field
 * @property {Studio} studio
 * @property {string} pointer
 * @property {Schema} schema
 * @property {Json} value what holds now; undefined if nothing does
 * @property {Json} [inForce] the same as the server writes it
 * @property {boolean} given whether the scene says so itself
 * @property {boolean} [resettable] false hides the button that removes it
 * @property {() => void} [reset] what that button does, if not `set(undefined)`
 * @property {boolean} [shallow] faults within its value have rows of their own
 * @property {(value: Json, options?: EditOptions) => void} set undefined removes the field
 * @property {number} sceneScale
 * @property {Record<string, string>} [names] of the choices, where they are not plain
 *
 * @typedef {{nodes: HTMLElement[], update: () => void}} Inputs
 * @typedef {(field: () => Field, id: string) => Inputs} InputMaker the label points at `id`
 */

/** @type {(field: Field) => string} what absence means */
const unset = ({ schema }) => (schema["x-unset"] ?? "").replace(/`/g, "");

/**
 * A field's default or, where what its absence means is a plain value, that value.
 * @param {Schema} schema
 * @returns {Json}
 */
export function usualValue({ "default": usual, "x-unset": absent = "" }) {
    return usual ?? (/^(\[[\d., ]+\]|[\d.]+)$/.test(absent) ? JSON.parse(absent) : undefined);
}

/** @type {(unit: string) => HTMLElement} after a number, 1/m would read as one more digit */
const unitLabel = (unit) => element("i", {}, unit.replace(/^1\//, "/"));

/** @type {(value: Json) => string} */
const printed = (value) =>
    typeof value === "number"
        ? compact(value)
        : typeof value === "string"
          ? value
          : (JSON.stringify(value) ?? "");

/** @type {(value: Json) => boolean} whether it is drawn from a range or a choice */
export const isRandom = (value) => isObject(value) && ("range" in value || "choice" in value);

/**
 * An input that reports a drag as live edits, which are undone together.
 * @param {HTMLInputElement} input
 * @param {() => Field} field
 * @param {() => Json} read
 */
function draggable(input, field, read) {
    input.addEventListener("input", () =>
        field().set(read(), { live: true, subject: field().pointer }),
    );
    for (const end of ["change", "pointerup", "pointercancel", "blur"]) {
        input.addEventListener(end, () => field().studio.draft.settle());
    }
}

/** @type {InputMaker} */
function slider(field, id) {
    const input = element("input", { id, type: "range" });
    /** @type {SliderScale} */
    let scale;
    draggable(input, field, () => scale.value(input.valueAsNumber));
    const update = () => {
        const { schema, value, sceneScale } = field();
        const inUse = scale && document.activeElement === input;
        if (!inUse || !scale.holds(value)) {
            scale = new SliderScale(schema, value, sceneScale);
            input.max = String(scale.steps);
        }
        // Several positions may round to one value, and the keys must get past them.
        if (!inUse || scale.value(input.valueAsNumber) !== value) {
            input.value = String(scale.position(value ?? 0));
        }
        input.style.setProperty("--share", `${(input.valueAsNumber / scale.steps) * 100}%`);
        input.ariaValueText =
            value === undefined ? unset(field()) : `${value} ${schema["x-unit"] ?? ""}`.trim();
    };
    return { nodes: [input], update };
}

/** @type {InputMaker} */
function number(field, id) {
    const { title, "x-unit": unit, "x-slider": range } = field().schema;
    const track = range && slider(field, id);
    const box = entry(track ? { "aria-label": `${title} value` } : { id }, (text) =>
        field().set(text === "" ? undefined : readNumber(text, unit)),
    );
    const amount = element("span", { class: "amount" }, box.input, unit && unitLabel(unit));
    return {
        nodes: [...(track?.nodes ?? []), amount],
        update() {
            track?.update();
            box.show(printed(field().value), track ? "–" : unset(field()));
            amount.style.setProperty("--digits", String(box.input.value.length));
        },
    };
}

/** @type {InputMaker} */
function vector(field, id) {
    const { title, "x-unit": unit, "x-kind": kind } = field().schema;
    const axes = kind === "vec2" ? ["X", "Y"] : ["X", "Y", "Z"];
    const boxes = axes.map((axis, at) =>
        entry({ "id": at === 0 && id, "aria-label": `${title} ${axis}` }, (text) =>
            field().set(
                withComponent(
                    field(),
                    at,
                    text === "" ? undefined : readNumber(text, unit),
                    axes.length,
                ),
            ),
        ),
    );
    return {
        nodes: boxes.map(({ input }, at) =>
            element(
                "span",
                { class: "amount" },
                input,
                unit && at === axes.length - 1 && unitLabel(unit),
            ),
        ),
        update: () =>
            boxes.forEach((box, at) => box.show(printed(component(field().value, at)), axes[at])),
    };
}

/** @type {(value: Json, at: number) => Json} one number may stand for all the components */
export const component = (value, at) => (Array.isArray(value) ? value[at] : value);

/**
 * A field's value with one component changed. An emptied one goes back to its default alone.
 * @type {(field: Field, at: number, part: number | undefined, length: number) => number[]}
 */
export function withComponent({ value, schema }, at, part, length) {
    return Array.from(
        { length },
        (_, index) =>
            (index === at ? part : component(value, index)) ??
            component(usualValue(schema), index) ??
            0,
    );
}

/** @type {InputMaker} */
function color(field, id) {
    const picker = element("input", { id, type: "color" });
    draggable(picker, field, () => picker.value);
    const box = anything(field, "");
    box.nodes[0].ariaLabel = `${field().schema.title} value`;
    /** @type {Json} */
    let shown;
    return {
        nodes: [picker, ...box.nodes],
        update() {
            // Of an engine's many ways to write a colour, the browser knows only the plainest.
            const { value, inForce = value ?? unset(field()).split(",")[0] } = field();
            const plain = /^#\w{6}$/.test(value) ? value : inForce;
            if (shown !== plain) {
                shown = plain;
                picker.value = hexColor(shown, field().schema["x-linear"]);
            }
            box.update();
        },
    };
}

/** @type {InputMaker} */
function choice(field, id) {
    const { schema, names } = field();
    /** @type {Json[]} */
    const choices = "default" in schema ? schema.enum : [undefined, ...schema.enum];
    const list = element(
        "select",
        { id },
        ...choices.map((value) =>
            element(
                "option",
                { value: String(value ?? "") },
                names?.[value] ?? String(value ?? (unset(field()) || "none")).replace(/_/g, " "),
            ),
        ),
    );
    list.addEventListener("change", () => field().set(choices[list.selectedIndex]));
    const update = () => {
        list.selectedIndex = choices.map(keyword).indexOf(keyword(field().value));
    };
    return { nodes: [list], update };
}

/** @type {InputMaker} */
function toggle(field, id) {
    const box = element("input", { id, type: "checkbox" });
    box.addEventListener("change", () => field().set(box.checked));
    return { nodes: [box], update: () => (box.checked = field().value === true) };
}

/**
 * @param {(text: string, field: Field) => Json} read gets text that is not empty
 * @param {(field: Field) => string} [write]
 * @returns {InputMaker}
 */
function textBox(read, write = ({ value }) => printed(value)) {
    return (field, id) => {
        const box = entry({ id: id || undefined }, (typed) =>
            field().set(typed === "" ? undefined : read(typed, field())),
        );
        return { nodes: [box.input], update: () => box.show(write(field()), unset(field())) };
    };
}

const text = textBox((typed) => typed);

/** Text, or JSON for a value that has no input of its own. */
const anything = textBox((typed, { schema }) =>
    /^[[{]/.test(typed) || (schema["x-kind"] === "number" && Number.isFinite(Number(typed)))
        ? JSON.parse(typed)
        : typed,
);

/** JSON, or numbers as a calibration file or NumPy prints them. */
const numbers = textBox((typed) => {
    try {
        return JSON.parse(typed);
    } catch {
        return typed
            .split(/[\s,;[\]]+/)
            .filter(Boolean)
            .map((word) => readNumber(word));
    }
});

const fileName = textBox(
    (typed) => typed,
    ({ value, studio }) => (isAssetId(value) && studio.assets.nameOf(value)) || printed(value),
);

/**
 * Puts an asset in a field, and takes it out again if it cannot be read and the user says so.
 * @param {Field} field
 * @param {string} id
 */
async function useFile({ studio, set }, id) {
    const { draft } = studio;
    set(id);
    const { scene } = draft;
    const fault = await faultIn(studio, draft.text);
    if (
        fault?.message.includes(id) &&
        !(await wantedAnyway(studio, fault)) &&
        draft.scene === scene
    ) {
        draft.retract();
    }
}

/** @type {InputMaker} */
function file(field, id) {
    const { nodes, update } = fileName(field, id);
    const picker = element("input", { type: "file", hidden: true });
    picker.addEventListener("change", () => {
        for (const chosen of picker.files ?? []) {
            deliver(field().studio, async (upload) =>
                useFile(field(), await upload(chosen, chosen.name)),
            );
        }
        picker.value = "";
    });
    const choose = iconButton("open", `Upload ${field().schema.title}`, () => picker.click());
    return { nodes: [...nodes, choose, picker], update };
}

/** @type {Record<string, InputMaker | undefined>} by `x-kind` */
const MAKERS = {
    number,
    integer: number,
    boolean: toggle,
    color,
    file,
    matrix: numbers,
    numbers,
    text,
    vec2: vector,
    vec3: vector,
    scale: vector,
};

/** @type {InputMaker} */
export function inputsFor(field, id) {
    const { schema, value } = field();
    if (isRandom(value)) {
        return anything(field, id);
    }
    return (schema.enum ? choice : (MAKERS[schema["x-kind"]] ?? anything))(field, id);
}
