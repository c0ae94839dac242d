// Turns the fields of one object into rows, going by the schema alone.
import { byId } from "../lib/dom.js";
import { isObject, valueAt } from "../lib/json.js";
import { listOf } from "../lib/objects.js";
import { part } from "../lib/parts.js";
import { survey } from "../viewport/survey.js";
import { Binding } from "./binding.js";
import { action, fieldRow, group, indented } from "./rows.js";
import { component, isRandom, withComponent } from "./widgets.js";

/** @import { Studio } from "../main.js" */
/** @import { Members, Source } from "./binding.js" */
/** @import { Part } from "../lib/parts.js" */
/** @import { Survey } from "../viewport/survey.js" */
/** @import { Field } from "./widgets.js" */

const LONGEST_LIST = 32; // a longer one is left to the JSON editor

/**
 * What a section knows about some of its fields, by name, that the schema cannot say.
 * @typedef {object} Extras
 * @property {string[]} [omit]
 * @property {Record<string, Partial<Field>>} [fields]
 * @property {Record<string, (view: Survey) => Members>} [seeds] what an optional object starts with
 * @property {Record<string, (field: Field) => Part[]>} [rows] in place of the usual
 */

export class Form {
    static #editsUnderWay = 0;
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
     * Marks the panel as busy while an edit waits for the server.
     * @param {Promise<unknown>} edit
     */
    async during(edit) {
        Form.#editsUnderWay++;
        byId("controls").ariaBusy = "true";
        await edit.catch((error) => this.studio.notices.fail(error));
        byId("controls").ariaBusy = String(--Form.#editsUnderWay > 0);
    }

    /** @param {(view: Survey) => void} edit one whose values depend on what the camera sees */
    fitted(edit) {
        return this.during(survey(this.studio).then(edit));
    }

    /**
     * Whether the scene's problem lies at a pointer, or within it.
     * @param {string} pointer
     */
    isAtFault(pointer) {
        return `${this.studio.notices.problem?.pointer}/`.startsWith(`${pointer}/`);
    }

    /**
     * @param {Path} path
     * @param {Record<string, Schema>} fields
     * @param {Partial<Source>} [source]
     */
    bind(path, fields, source) {
        const { draft, resolver } = this.studio;
        return new Binding({
            pointer: path.map((key) => `/${key}`).join(""),
            fields,
            read: () => valueAt(draft.scene, path),
            write: (value, options) =>
                draft.set(path, Object.keys(value).length > 0 ? value : undefined, options),
            inForce: () => valueAt(resolver.values, path),
            spells: (key, name) => resolver.spells(key, name),
            ...source,
        });
    }

    /**
     * @param {Binding} binding
     * @param {Extras} [extras]
     * @returns {Part[]}
     */
    parts(binding, extras = {}) {
        const { applicable, given, fields } = binding;
        /** @type {(name: string) => boolean} */
        const atFault = (name) => this.isAtFault(`${binding.pointer}/${binding.key(name)}`);
        // A field that is refused has its row even if it does not apply, so that it can be removed.
        const names = Object.keys(fields).filter(
            (name) => (applicable.includes(name) || atFault(name)) && !extras.omit?.includes(name),
        );
        const folded = names.filter((name) => fields[name]["x-advanced"]);
        /** @type {(some: string[]) => Part[]} */
        const rows = (some) => some.flatMap((name) => this.#rows(binding, name, extras));
        const inUse = folded.filter((name) => name in given).length;
        const more = part(`${binding.pointer}:more`, group, {
            style: "more",
            title: "More",
            note: inUse > 0 ? `${inUse} set` : "",
            open: false,
            atFault: folded.some(atFault),
            parts: () => rows(folded),
        });
        // The scene itself has fields in other tabs.
        const strays = Object.keys(binding.pointer ? given : {})
            .filter((key) => !(key in fields) && atFault(key))
            .map((key) =>
                this.jsonRow(
                    {
                        pointer: `${binding.pointer}/${key}`,
                        value: given[key],
                        set: (value) => binding.set({ [key]: value }),
                    },
                    key,
                    "This is no field here. Remove it, or mend its name in the JSON.",
                ),
            );
        return [
            ...strays,
            ...rows(names.filter((name) => !folded.includes(name))),
            ...(folded.length > 0 ? [more] : []),
        ];
    }

    /**
     * @param {Pick<Field, "pointer" | "schema" | "value" | "set"> & Partial<Field>} field
     */
    row(field) {
        const common = { studio: this.studio, sceneScale: this.#sceneScale, given: true };
        const { "x-kind": kind, description, "x-unit": unit, "x-unset": unset } = field.schema;
        // Another engine may have another field of the same name.
        const id = [field.pointer, kind, description, unit, unset, isRandom(field.value)].join(" ");
        return part(id, fieldRow, { ...common, ...field });
    }

    /**
     * A row for a value as a whole, in JSON.
     * @param {Pick<Field, "pointer" | "value" | "set">} field
     * @param {string} title
     * @param {string} description
     */
    jsonRow(field, title, description) {
        return this.row({ ...field, schema: { title, description } });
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
        const decides = Boolean(schema.enum) || kind === "boolean";
        /** @type {Field} */
        const field = {
            studio: this.studio,
            sceneScale: this.#sceneScale,
            pointer: `${binding.pointer}/${binding.key(name)}`,
            schema,
            value: binding.value(name),
            inForce: binding.inForce[name],
            given: name in binding.given,
            // Without it, the server may infer another value than the default.
            resettable: !binding.selects(name),
            set: (value, options) =>
                decides && value !== undefined
                    ? binding.choose(name, value)
                    : binding.set({ [name]: value }, options),
            ...extras.fields?.[name],
        };
        if (isRandom(field.value)) {
            return [this.row({ ...field, set: (value) => binding.set({ [name]: value }) })];
        }
        if (extras.rows?.[name]) {
            return extras.rows[name](field);
        }
        if (kind === "group" || kind === "optional") {
            return this.#nested(binding, name, extras);
        }
        if (kind === "list") {
            return [this.#list(binding, name)];
        }
        const sliders = (kind === "vec3" || kind === "scale") && schema["x-slider"];
        return sliders ? this.#componentSliders(field) : [this.row(field)];
    }

    /**
     * Three factors with a slider are those of red, green and blue, and one more moves them together.
     * @param {Field} field
     */
    #componentSliders(field) {
        const { schema, value } = field;
        const ofColors = schema["x-kind"] === "scale";
        /** @type {(title: string) => Schema} */
        const number = (title) => ({ ...schema, ...schema.items, "x-kind": "number", title });
        const parts = [0, 1, 2].map((at) => component(value, at));
        const together = this.row({
            ...field,
            schema: number(schema.title),
            value: new Set(parts).size === 1 ? parts[0] : undefined,
            shallow: true,
        });
        const rows = parts.map((amount, at) =>
            this.row({
                ...field,
                pointer: `${field.pointer}/${at}`,
                schema: number(`${schema.title} ${(ofColors ? "RGB" : "XYZ")[at]}`),
                value: amount,
                resettable: at === 0 && !ofColors,
                reset: () => field.set(undefined),
                set: (wanted, options) => field.set(withComponent(field, at, wanted, 3), options),
            }),
        );
        return ofColors ? [together, ...rows] : rows;
    }

    /**
     * @param {Binding} binding
     * @param {string} name
     * @param {Extras} extras
     */
    #nested(binding, name, extras) {
        const schema = binding.fields[name];
        const child = binding.child([name], this.studio.schema.members(schema));
        const { title } = schema;
        if (schema["x-kind"] === "group") {
            const parts = () => this.parts(child);
            const atFault = this.isAtFault(child.pointer);
            return [
                part(child.pointer, group, { style: "more", title, open: false, atFault, parts }),
            ];
        }
        const on = Boolean(binding.value(name));
        const seed = extras.seeds?.[name];
        // Only null turns off what a preset brings.
        const off = binding.given.preset ? null : undefined;
        const row = this.row({
            pointer: child.pointer,
            schema: { ...schema, "x-kind": "boolean" },
            value: on,
            given: on,
            resettable: false,
            shallow: true,
            set: (wanted) =>
                wanted && seed
                    ? this.fitted((view) => binding.choose(name, seed(view)))
                    : binding.choose(name, wanted ? {} : off),
        });
        return on
            ? [row, part(child.pointer, indented, { title, parts: this.parts(child) })]
            : [row];
    }

    /**
     * @param {Binding} binding
     * @param {string} name of a list of objects
     */
    #list(binding, name) {
        const { title, items } = binding.fields[name];
        const entries = listOf(binding.given[name]);
        /** @type {(next: Json[]) => void} */
        const write = (next) => binding.set({ [name]: next.length > 0 ? next : undefined });
        const pointer = `${binding.pointer}/${name}`;
        const parts = () => [
            ...entries.slice(0, LONGEST_LIST).map((entry, at) => {
                const child = binding.child([name, at], this.studio.schema.members(items));
                return part(child.pointer, group, {
                    style: "panel",
                    title: `${title} ${at + 1}`,
                    open: at === entries.length - 1,
                    atFault: this.isAtFault(child.pointer),
                    parts: () => (isObject(entry) ? this.parts(child) : []),
                    remove: () => write(entries.toSpliced(at, 1)),
                });
            }),
            ...(entries.length < LONGEST_LIST
                ? [
                      part("add", action, {
                          title: `Add to ${title}`,
                          icon: "plus",
                          act: () => write([...entries, entries.at(-1) ?? {}]),
                      }),
                  ]
                : []),
        ];
        const more = entries.length > LONGEST_LIST ? `, the first ${LONGEST_LIST} shown` : "";
        const note = entries.length > 0 ? `${entries.length}${more}` : "";
        return part(pointer, group, {
            style: "more",
            title,
            note,
            open: false,
            atFault: this.isAtFault(pointer),
            parts,
        });
    }
}
