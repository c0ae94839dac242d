// The panel of controls, a tab for each part of the scene.
import { byId } from "../lib/dom.js";
import { Tabs } from "../lib/tabs.js";
import { preference, setPreference } from "../state/preferences.js";
import { cameraSection, viewingDistance } from "./camera-section.js";
import { fogSection } from "./fog-section.js";
import { Form } from "./form.js";
import { lightSection } from "./light-section.js";
import { Parts } from "../lib/parts.js";

/** @import { Studio } from "../main.js" */
/** @import { Part } from "../lib/parts.js" */

// The scene's fields that have a place of their own. Any other appears under Output.
const PLACED = [
    "fog",
    "camera",
    "lights",
    "background",
    "output",
    "photo",
    "objects",
    "time",
    "name",
];

/** @param {Form} form */
function outputSection(form) {
    const { draft, schema } = form.studio;
    const omit = draft.scene.photo ? ["width", "height"] : [];
    const rest = Object.entries(schema.root.properties)
        .filter(([name]) => !PLACED.includes(name))
        .map(([name, field]) => [name, { ...field, "x-advanced": false }]);
    return [
        ...form.parts(form.bind(["output"], schema.fields("output")), { omit }),
        ...form.parts(
            form.bind([], Object.fromEntries(rest), {
                write: (scene, options) => draft.set([], scene, options),
            }),
        ),
    ];
}

/** @type {Record<string, (form: Form) => Part[]>} */
const SECTIONS = {
    Fog: fogSection,
    Photo: (form) => form.parts(form.bind(["photo"], form.studio.schema.fields("photo"))),
    Camera: cameraSection,
    Light: lightSection,
    Output: outputSection,
};

/**
 * The power of ten by which sliders for lengths are stretched, for a coin or a mountain range.
 * @param {Scene} scene
 */
function sceneScale(scene) {
    const power = Math.log10(viewingDistance(scene));
    return 10 ** (power < 1 ? Math.floor(power - 1) : Math.max(Math.ceil(power - 3), 0));
}

export class Inspector {
    #studio;
    #controls = byId("controls");
    #parts = new Parts(this.#controls);
    #tabs = new Tabs(byId("inspector-tabs"), (name) => {
        this.#section = name;
        setPreference("section", name);
        this.#update();
    });
    #section = preference("section", "");

    /** @param {Studio} studio */
    constructor(studio) {
        this.#studio = studio;
        studio.draft.watchFrames(() => this.#update());
        studio.notices.onProblem.push(() => this.#update());
        byId("help-toggle").addEventListener("click", () => {
            byId("help-toggle").ariaPressed = String(this.#controls.classList.toggle("explained"));
        });
        for (const type of ["pointerover", "focusin"]) {
            this.#controls.addEventListener(type, ({ target }) => {
                const help =
                    target instanceof Element && target.closest(".field")?.querySelector(".help");
                if (help) {
                    byId("field-help").replaceChildren(...help.cloneNode(true).childNodes);
                }
            });
        }
    }

    #update() {
        const { scene } = this.#studio.draft;
        this.#tabs.show(
            Object.keys(SECTIONS).filter((name) => name !== "Photo" || scene.photo),
            this.#section,
        );
        this.#parts.show(SECTIONS[this.#tabs.selected](new Form(this.#studio, sceneScale(scene))));
    }
}
