// Ties one object of the scene to its schema, and keeps each edit within the schema's rules.
import { isObject, withValue, without } from "../lib/json.js";
import { keyword } from "../service/renders.js";

/** @typedef {Record<string, Json>} Members */
/** @typedef {{live?: boolean, subject?: string}} EditOptions */

/**
 * @typedef {object} Source
 * @property {string} pointer
 * @property {Record<string, Schema>} fields
 * @property {() => Json} read the object as it stands in the scene now
 * @property {(value: Members, options: EditOptions) => void} write
 * @property {(given: Members) => Members} [inherit] values that hold where none is given
 */

export class Binding {
    #source;

    /** @param {Source} source */
    constructor(source) {
        this.#source = source;
        this.pointer = source.pointer;
        this.fields = source.fields;
    }

    /** @returns {Members} */
    get given() {
        const given = this.#source.read();
        return isObject(given) ? given : {};
    }

    /** The given values, over the inherited ones that they do not rule out. */
    get effective() {
        return this.#over(this.given);
    }

    /** An object that means the same with nothing inherited. */
    get spelledOut() {
        const { effective, applicable } = this;
        const inherited = this.#source.inherit?.(this.given) ?? {};
        const entries = Object.entries(effective)
            .filter(
                ([name, value]) =>
                    value !== null && (applicable.includes(name) || !this.fields[name]),
            )
            .map(([name, value]) => [
                name,
                isObject(value) ? { ...inherited[name], ...value } : value,
            ]);
        return Object.fromEntries(entries);
    }

    /** @param {string} name */
    value(name) {
        return this.effective[name] ?? this.fields[name]?.default;
    }

    /** The names of the fields that have a meaning as things stand. */
    get applicable() {
        const { effective } = this;
        return Object.keys(this.fields).filter((name) => this.#applies(name, effective));
    }

    /**
     * Makes the changes, and removes what the server would refuse beside them.
     * @param {Members} changes undefined removes a field
     * @param {EditOptions} [options]
     */
    set(changes, options = {}) {
        let next = this.given;
        for (const [name, value] of Object.entries(changes)) {
            const rivals = value === undefined ? [] : this.#rivals(name);
            next = withValue(without(next, rivals), [name], value);
        }
        const effective = this.#over(next);
        const idle = Object.keys(this.fields).filter((name) => !this.#applies(name, effective));
        this.#source.write(without(next, idle), options);
    }

    /**
     * Turns an object that may be absent on or off. Only null overrides an inherited one.
     * @param {string} name
     * @param {Members | undefined} value
     */
    setOptional(name, value) {
        const inherited = this.#source.inherit?.(this.given)[name] !== undefined;
        this.set({ [name]: value ?? (inherited ? null : undefined) });
    }

    /**
     * @param {string} name
     * @param {Record<string, Schema>} fields
     */
    child(name, fields) {
        return new Binding({
            pointer: `${this.pointer}/${name}`,
            fields,
            read: () => this.given[name],
            write: (value, options) => this.set({ [name]: value }, options),
            inherit: () => this.#source.inherit?.(this.given)[name] ?? {},
        });
    }

    /** @param {Members} given */
    #over(given) {
        const ruledOut = Object.keys(given).flatMap((name) => this.#rivals(name));
        return { ...without(this.#source.inherit?.(given) ?? {}, ruledOut), ...given };
    }

    /**
     * The schema lists fields that exclude each other on one side only.
     * @param {string} name
     * @returns {string[]}
     */
    #rivals(name) {
        const excluding = Object.keys(this.fields).filter((other) =>
            this.fields[other]["x-excludes"]?.includes(name),
        );
        return [...excluding, ...(this.fields[name]?.["x-excludes"] ?? [])];
    }

    /**
     * @param {string} name
     * @param {Members} values
     */
    #applies(name, values) {
        const { "x-when": when = {}, "x-needs": needed } = this.fields[name];
        return (
            (!needed || (values[needed] ?? undefined) !== undefined) &&
            Object.entries(when).every(([other, allowed]) =>
                allowed.map(keyword).includes(keyword(values[other] ?? this.fields[other].default)),
            )
        );
    }
}
