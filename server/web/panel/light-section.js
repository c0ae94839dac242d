// The sun, the other lights and the background.
import { isObject, withValue } from "../lib/json.js";
import { roundedTo } from "../lib/numbers.js";
import { isVector, length } from "../lib/vector.js";
import { keyword } from "../service/renders.js";
import { part } from "../lib/parts.js";
import { action, group } from "./rows.js";

/** @import { Members } from "./binding.js" */
/** @import { Form } from "./form.js" */
/** @import { Field } from "./widgets.js" */

const DEGREE = Math.PI / 180;

const ANGLES = [
    {
        title: "Elevation",
        description: "How high above the horizon the light comes from.",
        max: 90,
    },
    {
        title: "Azimuth",
        description: "Where the light comes from: 0 is −Z, and 90 is +X.",
        max: 180,
    },
];

/**
 * Sliders for a direction's two angles, above its components.
 * @param {Form} form
 * @param {Field} field
 */
function directionRows(form, field) {
    const [x, y, z] = isVector(field.value) ? field.value : field.schema.default;
    const angles = [Math.asin(-y / length([x, y, z])) || 0, Math.atan2(-x, z)];
    const sliders = ANGLES.map(({ title, description, max }, at) =>
        form.row({
            pointer: `${field.pointer}:${title}`,
            schema: {
                title,
                description,
                "x-kind": "number",
                "x-unit": "°",
                "x-slider": { min: -max, max },
            },
            value: roundedTo(angles[at] / DEGREE, 0.1),
            given: field.given,
            resettable: false,
            set(degrees, options) {
                const [rise, turn] = angles.with(at, (degrees ?? 0) * DEGREE);
                const level = Math.cos(rise);
                const direction = [
                    -level * Math.sin(turn),
                    -Math.sin(rise),
                    level * Math.cos(turn),
                ];
                field.set(
                    direction.map((value) => roundedTo(value, 1e-4)),
                    options,
                );
            },
        }),
    );
    return [...sliders, form.row(field)];
}

/**
 * The object that a background's shorthand stands for.
 * @param {Json} background
 * @param {Record<string, Schema>} fields
 * @returns {Members}
 */
function backgroundObject(background, fields) {
    if (isObject(background)) {
        const [implied] = Object.keys(fields).flatMap(
            (name) => (name in background && fields[name]["x-when"]?.type) || [],
        );
        return { ...(implied && { type: implied }), ...background };
    }
    return fields.type.enum.includes(keyword(background))
        ? { type: keyword(background) }
        : { ...(background && { color: background }) };
}

/** @param {Form} form */
function backgroundGroup(form) {
    const { draft, schema } = form.studio;
    const fields = schema.fields("background");
    const read = () => backgroundObject(draft.scene.background, fields);
    const parts = () => form.parts(form.bind(["background"], fields, { read }));
    return part("/background", group, { style: "panel", title: "Background", open: true, parts });
}

/** @param {Form} form */
export function lightSection(form) {
    const { draft, schema } = form.studio;
    const { items, default: daylight } = schema.root.properties.lights;
    const fields = schema.members(items);
    /** @type {() => Json[]} */
    const all = () => (Array.isArray(draft.scene.lights) ? draft.scene.lights : daylight);
    const types = all().map((light) => keyword(light?.type ?? fields.type.default));
    const sun = types.indexOf("directional");

    const groups = types.map((type, at) => {
        /** @type {(value: Json, options?: object) => void} */
        const write = (value, options) =>
            draft.set(["lights"], withValue(all(), [at], value), options);
        const light = form.bind(["lights", at], fields, { read: () => all()[at], write });
        const title = at === sun ? "Sun" : `Light ${at + 1}`;
        return part(`/lights/${at} ${title}`, group, {
            style: "panel",
            title,
            note: String(at === sun ? type : (light.given.name ?? type)),
            open: at === sun || (at === types.length - 1 && type === "point"),
            parts: () =>
                form.parts(light, { rows: { direction: (field) => directionRows(form, field) } }),
            remove: () => write(undefined),
        });
    });
    const lamp = {
        type: "point",
        position: draft.scene.camera?.target ?? [0, 2, 0],
        intensity: 20,
    };
    const add = () => draft.set(["lights"], [...all(), sun < 0 ? { type: "directional" } : lamp]);
    return [
        ...groups.filter((_, at) => at === sun),
        ...(draft.scene.photo ? [] : [backgroundGroup(form)]),
        ...groups.filter((_, at) => at !== sun),
        part("add light", action, { title: "Add light", icon: "plus", act: add }),
    ];
}
