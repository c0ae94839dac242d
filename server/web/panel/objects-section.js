// The tree of objects, and the fields of the one that is selected.
import { deliver } from "../drop/delivery.js";
import { storeModel } from "../drop/model.js";
import { pickFiles } from "../drop/receive.js";
import { isObject, valueAt } from "../lib/json.js";
import { rounded } from "../lib/numbers.js";
import { flatten, kindOf, lineage } from "../lib/objects.js";
import { part } from "../lib/parts.js";
import { placementOf } from "../lib/placement.js";
import { survey } from "../viewport/survey.js";
import { duplicated, inserted, newObject, placedModel, removed, renamed } from "./object-edits.js";
import { objectBar, objectTree } from "./object-tree.js";
import { group } from "./rows.js";
import { usualValue } from "./widgets.js";

/** @import { Binding } from "./binding.js" */
/** @import { Extras, Form } from "./form.js" */
/** @import { Field } from "./widgets.js" */

const MODEL = "model from a file…";

/** @type {Record<string, string | undefined>} the field that makes an object of each kind */
const CONTENT = { model: "model", terrain: "terrain", mesh: "mesh", group: "children" };

/**
 * @param {Form} form
 * @param {{objects: Json[], path?: Path}} edit the new tree, and what to select in it
 */
function apply({ studio: { draft, selection } }, { objects, path }) {
    draft.set(["objects"], objects);
    if (!draft.broken) {
        selection.select(path);
    }
}

/**
 * @param {Form} form
 * @param {string} kind
 */
function add(form, kind) {
    const { studio } = form;
    const { draft, selection } = studio;
    if (kind !== MODEL) {
        form.fitted((view) =>
            apply(form, inserted(draft.scene, selection.path, newObject(kind, view))),
        );
        return;
    }
    pickFiles((files) =>
        deliver(studio, async (upload) => {
            const stored = await storeModel(studio, files, upload);
            if (stored) {
                const model = placedModel(stored.model, stored.bounds, await survey(studio));
                apply(form, inserted(draft.scene, selection.path, model));
            }
        }),
    );
}

/**
 * The material's fields, showing what its groups lend it. A model's own values are not known here.
 * @param {Form} form
 * @param {Binding} object
 * @param {Path} path
 */
function materialGroup(form, object, path) {
    const { draft, schema } = form.studio;
    const source = { model: "the model's own", group: "each child's own" }[kindOf(object.given)];
    const fields = Object.fromEntries(
        Object.entries(schema.members(object.fields.material)).map(([name, field]) => [
            name,
            {
                ...field,
                ...(source && name !== "texture_repeat" && { "x-unset": source }),
                // Textures are many, and seldom wanted.
                ...(/_texture$|^texture_/.test(name) && { "x-advanced": true }),
            },
        ]),
    );
    const lent = lineage(draft.scene, path)
        .slice(0, -1)
        .map((node) => node.object.material);
    // Glass and textures change some defaults, which are written as "0.8, or 0 for glass".
    const all = Object.assign({}, ...lent, object.given.material);
    const plain = !all.transmission && !all.metallic_roughness_texture;
    const usual = Object.entries(fields).map(([name, field]) => [
        name,
        usualValue(plain ? { ...field, "x-unset": field["x-unset"]?.split(", or ")[0] } : field),
    ]);
    const material = object.child(["material"], fields, {
        inForce: () => Object.assign(Object.fromEntries(usual), ...lent),
    });
    return part(material.pointer, group, {
        style: "panel",
        title: "Material",
        open: true,
        atFault: form.isAtFault(material.pointer),
        parts: () => form.parts(material),
    });
}

/**
 * A slider that scales along all three axes at once.
 * @param {Form} form
 * @param {Field} field the object's `scale`
 */
function sizeRow(form, field) {
    const sides = placementOf({ scale: field.value }).scale;
    const size = Math.max(...sides.map(Math.abs));
    return form.row({
        pointer: `${field.pointer}:size`,
        schema: {
            "title": "Size",
            "description":
                "The largest of the three scales. The others keep their proportion to it.",
            "x-kind": "number",
            "x-slider": { min: 0.1, max: 100, log: true },
        },
        value: size,
        given: field.given,
        resettable: false,
        set(wanted, options) {
            const next = sides.map((side) => rounded((side * (wanted || 1)) / size, 6));
            field.set(new Set(next).size === 1 ? next[0] : next, options);
        },
    });
}

/**
 * @param {Form} form
 * @param {Path} path
 */
function objectGroups(form, path) {
    const { draft, schema } = form.studio;
    const fields = schema.members(schema.root.properties.objects.items);
    const object = form.bind(path, fields, {
        write: (value, options) => draft.set(path, value, options),
    });
    const kind = kindOf(object.given);
    const own = CONTENT[kind] ?? "shape";
    const others = ["shape", "model", "terrain", "mesh"].filter((name) => name !== own);
    const terrain = flatten(draft.scene.objects).find(
        (node) => node.object?.terrain && node.object.name,
    );
    /** @type {Extras} */
    const extras = {
        omit: [...others, "children", "material"],
        fields: {
            name: { set: (name) => draft.set(["objects"], renamed(draft.scene, path, name)) },
            // The entry is one of the old file's.
            model: { set: (model) => object.set({ model, entry: undefined }) },
        },
        rows: {
            scale: (field) => [sizeRow(form, field), form.row(field)],
            // The tree is where an object is removed, so what it is made of has no switch.
            terrain: () => form.parts(object.child(["terrain"], schema.members(fields.terrain))),
            mesh: () => form.parts(object.child(["mesh"], schema.members(fields.mesh))),
        },
        seeds: {
            scatter: ({ distance }) => ({
                count: 30,
                size: [distance, distance].map((side) => rounded(side, 1)),
                ...(terrain && own !== "terrain" && { on: terrain.object.name }),
            }),
        },
    };
    return [
        part(object.pointer, group, {
            style: "panel",
            title: "Object",
            note: kind,
            open: true,
            parts: () => form.parts(object, extras),
        }),
        materialGroup(form, object, path),
    ];
}

/** @param {Form} form */
export function objectsSection(form) {
    const { draft, schema, selection } = form.studio;
    const path = selection.path?.[0] === "objects" ? selection.path : undefined;
    const shapes = schema.members(schema.root.properties.objects.items).shape.enum;
    return [
        part("bar", objectBar, {
            kinds: [...shapes, "terrain", "group", MODEL],
            add: (kind) => add(form, kind),
            duplicate:
                path &&
                (() => form.fitted((view) => apply(form, duplicated(draft.scene, path, view)))),
            remove: path && (() => apply(form, { objects: removed(draft.scene, path) })),
        }),
        part("tree", objectTree, {
            objects: draft.scene.objects,
            selected: path,
            isAtFault: (one) => form.isAtFault(`/${one.join("/")}`),
            select: (one) => selection.select(one),
        }),
        ...(path && isObject(valueAt(draft.scene, path)) ? objectGroups(form, path) : []),
    ];
}
