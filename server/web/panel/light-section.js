// The sun, the other lights and the background.
import { isObject, withValue } from "../lib/json.js";
import { rounded, roundedTo } from "../lib/numbers.js";
import { add, isVector, length } from "../lib/vector.js";
import { keyword } from "../service/renders.js";
import { part } from "../lib/parts.js";
import { viewingDistance } from "../viewport/survey.js";
import { layersOf, samePath } from "../state/selection.js";
import { bindLayer } from "./fog-section.js";
import { action, group, hint } from "./rows.js";

/** @import { Survey } from "../viewport/survey.js" */
/** @import { Binding, Members } from "./binding.js" */
/** @import { Form } from "./form.js" */
/** @import { Field } from "./widgets.js" */

const DEGREE = Math.PI / 180;
const LAMP_HEIGHT = 1 / 8; // of a new lamp over what it lights, as a share of the distance to that
const LAMP_LUX = 8; // right under it: enough to show in sunlight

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

/** @param {Form} form */
function backgroundGroup(form) {
    const { draft, schema } = form.studio;
    const fields = schema.fields("background");
    /** @type {() => Json} the object that a shorthand stands for */
    const read = () => {
        const { background } = draft.scene;
        const name = fields.type.enum.includes(keyword(background)) ? "type" : "color";
        return isObject(background) || !background ? background : { [name]: background };
    };
    return part("/background", group, {
        style: "panel",
        title: "Background",
        open: true,
        atFault: form.isAtFault("/background"),
        parts: () => form.parts(form.bind(["background"], fields, { read })),
    });
}

/**
 * A lamp above and in front of the surface that the camera looks at, bright enough to show there
 * through the fog.
 * @param {Survey} view
 */
function lampSeeds({ focus, focusDistance, back, transmittance }) {
    const height = focusDistance * LAMP_HEIGHT;
    return {
        position: add(add(focus, [0, height, 0]), back, height / 2).map((value) =>
            roundedTo(value, height / 20),
        ),
        intensity: rounded((LAMP_LUX * height ** 2) / Math.max(transmittance, 0.25), 2),
    };
}

/** @type {(light: Binding, type: string) => boolean} */
const isLamp = (light, type) => light.fields.position["x-when"].type.includes(type);

/**
 * A lamp's candela and the others' lux are of different sizes, so the number is not carried over.
 * @param {Binding} light
 * @param {string} type
 * @param {Survey} view
 */
function changeType(light, type, view) {
    const { position, intensity } = lampSeeds(view);
    const [was, is] = [light.value("type"), type].map((one) => isLamp(light, one));
    const changes = is ? { intensity, direction: undefined } : { intensity: undefined };
    light.choose("type", type, { seeds: { position }, changes: was === is ? {} : changes });
}

/**
 * Says where a lamp's glow is turned on, if no layer has one, and offers to do it.
 * @param {Form} form
 */
function glowHint(form) {
    const layers = layersOf(form.studio.draft.scene).map((_, at) => bindLayer(form, at));
    const able = layers.filter((layer) => layer.applicable.includes("lamps"));
    if (layers.some((layer) => layer.value("lamps") || layer.value("scattering"))) {
        return [];
    }
    const text = "A lamp glows in the fog of layers that have Lamps turned on, in the Fog tab";
    const offer = {
        title: "Turn it on",
        act: () => able.forEach((layer) => layer.set({ lamps: {} }, { subject: "glow" })),
    };
    return [
        able.length > 0
            ? part("glow", hint, { text: `${text}.`, offer })
            : part("no glow", hint, {
                  text: `${text}. That takes an exp, height, ground or volume layer.`,
              }),
    ];
}

/**
 * @param {Form} form
 * @param {Binding} light
 */
function lightRows(form, light) {
    const lamp = isLamp(light, light.value("type"));
    const usual = LAMP_LUX * (viewingDistance(form.studio.draft.scene) * LAMP_HEIGHT) ** 2;
    const slider = { min: rounded(usual / 300, 1), max: rounded(usual * 30, 1), log: true };
    const candela = { ...light.fields.intensity, "x-unit": "cd", "x-slider": slider };
    return [
        ...form.parts(light, {
            rows: { direction: (field) => directionRows(form, field) },
            fields: {
                type: { set: (type) => form.fitted((view) => changeType(light, type, view)) },
                intensity: lamp ? { schema: candela } : {},
            },
        }),
        ...(lamp ? glowHint(form) : []),
    ];
}

/** @param {Form} form */
export function lightSection(form) {
    const { draft, resolver, schema, selection } = form.studio;
    const { items, "default": daylight, "x-studio": studio } = schema.root.properties.lights;
    const usual = resolver.values.lights?.[0]?.studio ? studio : daylight;
    const fields = schema.members(items);
    /** @type {() => Json[]} */
    const all = () => (Array.isArray(draft.scene.lights) ? draft.scene.lights : usual);
    /** @type {(at: number, value: Json, options?: object) => void} */
    const write = (at, value, options) =>
        draft.set(["lights"], withValue(all(), [at], value), options);
    const lights = all().map((_, at) =>
        form.bind(["lights", at], fields, {
            read: () => all()[at],
            write: (value, options) => write(at, value, options),
        }),
    );
    const sun = lights.findIndex((light) => light.value("type") === "directional");

    const groups = lights.map((light, at) => {
        const title = at === sun ? "Sun" : `Light ${at + 1}`;
        return part(`/lights/${at} ${title}`, group, {
            style: "panel",
            title,
            note: String((at !== sun && light.given.name) || light.value("type")),
            open: at === sun,
            atFault: form.isAtFault(light.pointer),
            selected: samePath(selection.path, ["lights", at]) ? selection.turn : undefined,
            parts: () => lightRows(form, light),
            remove() {
                selection.select();
                write(at, undefined);
            },
        });
    });
    /** @param {Survey} view */
    const addLight = (view) => {
        const at = all().length;
        write(at, { type: "point", ...lampSeeds(view) });
        selection.select(["lights", at]);
    };
    return [
        ...groups.filter((_, at) => at === sun),
        ...(draft.scene.photo ? [] : [backgroundGroup(form)]),
        ...groups.filter((_, at) => at !== sun),
        part("add light", action, {
            title: "Add light",
            icon: "plus",
            act: () => form.fitted(addLight),
        }),
    ];
}
