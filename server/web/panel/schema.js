// The server's JSON Schema of a scene, from which every control is built.
import { pointerKeys, valueAt } from "../lib/json.js";
import { resolve } from "../lib/references.js";

export class SceneSchema {
    /** @param {Schema} root */
    constructor(root) {
        this.root = root;
        this.layerKinds = this.#readLayerKinds();
    }

    /**
     * The fields of the object that a schema stands for, whatever shorthands it also allows.
     * @param {Schema} schema
     * @returns {Record<string, Schema>}
     */
    members(schema) {
        return resolve(this.root, schema.anyOf?.[0] ?? schema).properties ?? {};
    }

    /** @param {string} name of a field of the scene itself */
    fields(name) {
        return this.members(this.root.properties[name]);
    }

    /**
     * The kinds of fog layer, by their `engine`. Brume's own has the empty name.
     * @returns {Map<string, Schema>}
     */
    #readLayerKinds() {
        /** @type {Schema[]} */
        const forms = this.root.$defs.fog_entry.anyOf;
        return new Map(
            forms
                .map((form) => resolve(this.root, form))
                .filter((form) => form.properties)
                .map((form) => [form.properties.engine?.enum[0] ?? "", this.#withBorrowed(form)]),
        );
    }

    /**
     * An engine's layer also takes a few of Brume's own fields, which the schema gives as patterns.
     * @param {Schema} form
     */
    #withBorrowed(form) {
        const borrowed = Object.values(form.patternProperties)
            .filter(({ $ref }) => $ref)
            .map(({ $ref }) => [
                pointerKeys($ref).at(-1),
                { ...valueAt(this.root, pointerKeys($ref)), "x-advanced": true },
            ]);
        return { ...form, properties: { ...form.properties, ...Object.fromEntries(borrowed) } };
    }
}
