// Turns the fields of one object into rows, going by the schema alone.
import { valueAt } from "../lib/json.js";
import { Binding } from "./binding.js";
import { part } from "../lib/parts.js";
import { fieldRow, group, indented } from "./rows.js";
import { component, withComponent } from "./widgets.js";

/** @import { Studio } from "../main.js" */
/** @import { Members, Source } from "./binding.js" */
/** @import { Part } from "../lib/parts.js" */
/** @import { Field } from "./widgets.js" */

/**
 * What a section knows about some of its fields, by name, that the schema cannot say.
 * @typedef {object} Extras
 * @property {string[]} [omit]
 * @property {Record<string, Partial<Field>>} [fields]
 * @property {Record<string, () => Members>} [seeds] what an optional object starts with
 * @property {Record<string, (field: Field) => Part[]>} [rows] in place of the usual
 */

export class Form {
    #sceneScale;

    /**
     * @param {Studio} studio
     * @param {number} sceneScale
     */
    constructor(studio, sceneScale) {
        this.studio = studio;
        this.#sceneScale = sceneScale;
    }

    /**
     * @param {Path} path
     * @param {Record<string, Schema>} fields
     * @param {Partial<Source>} [source]
     */
    bind(path, fields, source) {
        const { draft } = this.studio;
        return new Binding({
            pointer: path.map((key) => `/${key}`).join(""),
            fields,
            read: () => valueAt(draft.scene, path),
            write: (value, options) =>
                draft.set(path, Object.keys(value).length > 0 ? value : undefined, options),
            ...source,
        });
    }

    /**
     * @param {Binding} binding
     * @param {Extras} [extras]
     * @returns {Part[]}
     */
    parts(binding, extras = {}) {
        const names = binding.applicable.filter((name) => !extras.omit?.includes(name));
        /** @param {boolean} advanced */
        const rows = (advanced) =>
            names
                .filter((name) => Boolean(binding.fields[name]["x-advanced"]) === advanced)
                .flatMap((name) => this.#rows(binding, name, extras));
        const folded = names.filter((name) => binding.fields[name]["x-advanced"]);
        const inUse = folded.filter((name) => name in binding.given).length;
        const more = part(`${binding.pointer}:more`, group, {
            style: "more",
            title: "More",
            note: inUse > 0 ? `${inUse} set` : "",
            open: false,
            parts: () => rows(true),
        });
        return [...rows(false), ...(folded.length > 0 ? [more] : [])];
    }

    /**
     * @param {Pick<Field, "pointer" | "schema" | "value" | "set"> & Partial<Field> &
     *     {resettable?: boolean}} field
     */
    row(field) {
        const common = { studio: this.studio, sceneScale: this.#sceneScale, given: true };
        // Another engine may have another field of the same name.
        const id = `${field.pointer} ${field.schema["x-kind"]} ${field.schema.description}`;
        return part(id, fieldRow, { ...common, ...field });
    }

    /**
     * @param {Binding} binding
     * @param {string} name
     * @param {Extras} extras
     * @returns {Part[]}
     */
    #rows(binding, name, extras) {
        const schema = binding.fields[name];
        const kind = schema["x-kind"];
        if (kind === "group" || kind === "optional") {
            return this.#nested(binding, name, extras);
        }
        /** @type {Field} */
        const field = {
            studio: this.studio,
            sceneScale: this.#sceneScale,
            pointer: `${binding.pointer}/${name}`,
            schema,
            value: binding.value(name),
            given: name in binding.given,
            set: (value, options) => binding.set({ [name]: value }, options),
            ...extras.fields?.[name],
        };
        const sliders = (kind === "vec3" || kind === "scale") && schema["x-slider"];
        return (
            extras.rows?.[name]?.(field) ??
            (sliders ? this.#componentSliders(field) : [this.row(field)])
        );
    }

    /** @param {Field} field */
    #componentSliders(field) {
        const { schema, value } = field;
        return ["X", "Y", "Z"].map((axis, at) =>
            this.row({
                ...field,
                pointer: `${field.pointer}/${at}`,
                schema: {
                    ...schema,
                    ...schema.items,
                    "x-kind": "number",
                    "title": `${schema.title} ${axis}`,
                },
                value: component(value, at),
                resettable: at === 0,
                set: (amount, options) =>
                    field.set(
                        amount === undefined ? amount : withComponent(value, at, amount, 3),
                        options,
                    ),
            }),
        );
    }

    /**
     * @param {Binding} binding
     * @param {string} name
     * @param {Extras} extras
     */
    #nested(binding, name, extras) {
        const schema = binding.fields[name];
        const child = binding.child(name, this.studio.schema.members(schema));
        const { title } = schema;
        if (schema["x-kind"] === "group") {
            const parts = () => this.parts(child);
            return [part(child.pointer, group, { style: "more", title, open: false, parts })];
        }
        const on = Boolean(binding.value(name));
        const row = this.row({
            pointer: `${child.pointer}:on`,
            schema: { ...schema, "x-kind": "boolean" },
            value: on,
            given: on,
            resettable: false,
            set: (wanted) =>
                binding.setOptional(name, wanted ? (extras.seeds?.[name]?.() ?? {}) : undefined),
        });
        return on
            ? [row, part(child.pointer, indented, { title, parts: this.parts(child) })]
            : [row];
    }
}
