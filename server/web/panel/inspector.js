// The panel of controls, a tab for each part of the scene.
import { byId } from "../lib/dom.js";
import { pointerKeys } from "../lib/json.js";
import { Parts } from "../lib/parts.js";
import { Tabs } from "../lib/tabs.js";
import { viewingDistance } from "../viewport/survey.js";
import { preference, setPreference } from "../state/preferences.js";
import { cameraSection } from "./camera-section.js";
import { fogSection } from "./fog-section.js";
import { Form } from "./form.js";
import { lightSection } from "./light-section.js";
import { objectsSection } from "./objects-section.js";
import { photoSection } from "./photo-section.js";

/** @import { Studio } from "../main.js" */
/** @import { Part } from "../lib/parts.js" */

const PATIENCE_MS = 300; // for the server to say what is in force, before the panel goes on without

/** @type {Record<string, string | undefined>} the tab of each field of the scene, if not Output */
const TABS = {
    fog: "Fog",
    objects: "Objects",
    photo: "Photo",
    camera: "Camera",
    lights: "Light",
    background: "Light",
};

/** @param {Form} form */
function outputSection(form) {
    const { draft, schema } = form.studio;
    const omit = draft.scene.photo
        ? ["width", "height"].filter((side) => !draft.scene.output?.[side])
        : [];
    const rest = Object.entries(schema.root.properties)
        .filter(([name]) => !TABS[name] && name !== "output" && name !== "time")
        .map(([name, field]) => [name, { ...field, "x-advanced": false }]);
    const name = { title: "Scene name", description: "Names the files that are saved." };
    return [
        ...form.parts(form.bind(["output"], schema.fields("output")), { omit }),
        ...form.parts(
            form.bind(
                [],
                { name, ...Object.fromEntries(rest) },
                {
                    write: (scene, options) => draft.set([], scene, options),
                },
            ),
        ),
    ];
}

/** @type {Record<string, (form: Form) => Part[]>} */
const SECTIONS = {
    Fog: fogSection,
    Objects: objectsSection,
    Photo: photoSection,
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
    #tabs = new Tabs(byId("inspector-tabs"), (name) => this.#open(name));
    #section = preference("section", "");
    #timer = 0;

    /** @param {Studio} studio */
    constructor(studio) {
        const { draft, notices, resolver, selection, camera } = (this.#studio = studio);
        const update = () => this.#update();
        draft.watchFrames(() => this.#updateSoon());
        resolver.onResolved.push(update);
        camera.onKnown.push(update);
        notices.onProblem.push(update);
        selection.watch(() => this.#open(TABS[selection.path?.[0] ?? ""] ?? this.#section));
        draft.onRefused = () => {
            notices.say(
                "The JSON has an error. Mend it or undo it first, so that what you typed is kept.",
            );
            this.#parts.show([]); // a control that was moved goes back
            update();
        };
        byId("problem-control").addEventListener("click", () => this.#goToProblem());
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

    /** @param {string} section */
    #open(section) {
        this.#section = section;
        setPreference("section", section);
        this.#updateSoon();
    }

    #goToProblem() {
        const { notices, selection } = this.#studio;
        const keys = pointerKeys(notices.problem?.pointer ?? "");
        const [object] =
            /^\/objects\/\d+(\/children\/\d+)*/.exec(notices.problem?.pointer ?? "") ?? [];
        if (object) {
            selection.select(pointerKeys(object).map((key, at) => (at % 2 ? Number(key) : key)));
        }
        this.#open(TABS[keys[0]] ?? "Output");
        this.#controls
            .querySelector(".fault-note:not([hidden])")
            ?.parentElement?.scrollIntoView({ block: "nearest" });
    }

    /** Values in force that belong to an earlier scene are shown only if the server is slow. */
    #updateSoon() {
        const { resolver, draft } = this.#studio;
        if (resolver.pending && !draft.live) {
            this.#timer ||= setTimeout(() => this.#update(), PATIENCE_MS);
        } else {
            this.#update();
        }
    }

    #update() {
        clearTimeout(this.#timer);
        this.#timer = 0;
        const { scene } = this.#studio.draft;
        const absent = scene.photo ? "Objects" : "Photo";
        this.#tabs.show(
            Object.keys(SECTIONS).filter((name) => name !== absent),
            this.#section,
        );
        this.#parts.show(SECTIONS[this.#tabs.selected](new Form(this.#studio, sceneScale(scene))));
    }
}
