// The example scenes, each with a thumbnail from the server.
import { attachFiles, namedFiles } from "../drop/scene-files.js";
import { button, byId, element } from "../lib/dom.js";
import { pretty } from "../lib/json.js";
import { decode, present } from "../viewport/screen.js";

/** @import { Connection } from "../service/connection.js" */
/** @import { Studio } from "../main.js" */

const FIRST = "valley.json";
const THUMBNAIL = { width: 288, height: 162 };

/** @typedef {{title: string, text: () => Promise<string>}} Example */

/**
 * @param {Connection} connection
 * @returns {Promise<Example[]>} the first is the one to open on a first visit
 */
export async function loadExamples(connection) {
    /** @type {string[]} */
    const names = await connection.json("gallery.json");
    /** @type {(name: string) => Promise<[string, Blob]>} */
    const fetchFile = async (name) => [
        name,
        new Blob([(await connection.request(`examples/${name}`)).content]),
    ];

    const scenes = names
        .filter((name) => /^[^/]+\.json$/.test(name))
        .sort((a, b) => Number(b === FIRST) - Number(a === FIRST));
    return Promise.all(
        scenes.map(async (name) => {
            const scene = await connection.json(`examples/${name}`);
            const text = `${pretty(scene)}\n`;
            return {
                title: String(scene.name ?? name.replace(/\.json$/, "").replace(/[-_]/g, " ")),
                text: async () => {
                    const files = new Map(
                        await Promise.all(namedFiles(scene, names).map(fetchFile)),
                    );
                    return attachFiles(text, files, (file) => connection.upload(file));
                },
            };
        }),
    );
}

/**
 * @param {Studio} studio
 * @param {Example[]} examples
 */
export function showGallery({ draft, lane, renders, notices }, examples) {
    const cards = examples.map(({ title, text }) => {
        const canvas = element("canvas", { "aria-hidden": "true" });
        const open = () =>
            text().then(
                (read) => draft.setText(read),
                (why) => notices.fail(why),
            );
        const drawThumbnail = async () => {
            const scene = renders.within(JSON.parse(await text()), THUMBNAIL);
            present(canvas, (await decode(await renders.frame(scene, "color"))).bitmap);
            canvas.classList.add("drawn");
        };
        const card = button({ class: "card", title }, open, canvas, element("span", {}, title));
        new IntersectionObserver((entries, watcher) => {
            if (entries.some(({ isIntersecting }) => isIntersecting)) {
                watcher.disconnect();
                // Without its thumbnail the card still opens the scene, and its error then shows.
                lane.later(`thumbnail ${title}`, () => drawThumbnail().catch(() => undefined));
            }
        }).observe(card);
        return card;
    });
    byId("gallery").replaceChildren(...cards);
}
