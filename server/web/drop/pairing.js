// Which files belong to a photo, and what its calibration says. The server works that out from their
// names and texts, as it does for `brume dataset`.
import { baseName } from "../service/assets.js";

/** @import { Connection } from "../service/connection.js" */

// Formats that the server does not read are here too, so that it gets to name them.
export const PICTURE =
    /\.(png|jpe?g|webp|pfm|np[yz]|exr|tiff?|p[gpbn]m|bmp|gif|avif|hei[cf]|hdr)$/i;
export const POINTS = /\.(bin|pcd|ply)$/i;
export const CALIBRATION = /\.(json|txt|ya?ml|xml|log|conf|ini|cfg)$/i;
const LARGEST_TEXT = 24e6;

/**
 * @typedef {{photo: string, scene: Scene, warnings: string[]}} Pair the scene names files by path
 * @typedef {{photo: string, depth?: string, preset?: string}} Choice of the user's
 */

export class Pairing {
    /** @type {Pair[]} those that the files' names give */
    pairs = [];
    #connection;
    #listing;

    /**
     * @param {Connection} connection
     * @param {{name: string, text?: string}[]} listing
     */
    constructor(connection, listing) {
        this.#connection = connection;
        this.#listing = listing;
    }

    /**
     * @param {Connection} connection
     * @param {Files} files
     */
    static async of(connection, files) {
        const listing = [...files].map(async ([name, file]) =>
            CALIBRATION.test(name) && file.size < LARGEST_TEXT
                ? { name, text: await file.text() }
                : { name },
        );
        const pairing = new Pairing(connection, await Promise.all(listing));
        pairing.pairs = (await pairing.#ask()).pairs;
        return pairing;
    }

    /**
     * The depth map or sweep that goes with a photo by its name.
     * @param {string} photo
     * @returns {string | undefined}
     */
    depthOf(photo) {
        const { depth, points } =
            this.pairs.find((pair) => pair.photo === photo)?.scene.photo ?? {};
        return depth ?? points;
    }

    /**
     * @param {Choice} choice which goes before the files' names
     * @returns {Promise<Pair>}
     */
    async chosen(choice) {
        const asNamed =
            choice.depth && !choice.preset && choice.depth === this.depthOf(choice.photo);
        const { pairs, failed } = asNamed
            ? { pairs: this.pairs, failed: [] }
            : await this.#ask(choice);
        const pair = pairs.find(({ photo }) => photo === choice.photo);
        if (!pair) {
            throw new Error(
                `${baseName(choice.photo)}: ${failed[0]?.error ?? "this is not a photo."}`,
            );
        }
        return pair;
    }

    /**
     * @param {Choice} [choice]
     * @returns {Promise<{pairs: Pair[], failed: {error: string}[]}>}
     */
    #ask(choice) {
        return this.#connection.json(
            "v1/pairs",
            JSON.stringify({ files: this.#listing, ...choice }),
        );
    }
}
