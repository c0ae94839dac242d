// Keeps a container's children in step with a list of descriptions. An element lives as long as its
// id stays in the list, so a slider is never replaced under the pointer or loses the focus.

/** @typedef {{element: HTMLElement, update: () => void}} Widget */

/**
 * @template P
 * @typedef {(props: () => P) => Widget} Maker `props` gives the latest description
 */

/** @typedef {{id: string, make: Maker<Json>, props: Json}} Part */

/**
 * @template P
 * @param {string} id
 * @param {Maker<P>} make
 * @param {P} props
 * @returns {Part}
 */
export function part(id, make, props) {
    return { id, make, props };
}

export class Parts {
    #container;
    /** @type {Map<string, {latest: {props: Json}, widget: Widget}>} */
    #shown = new Map();

    /** @param {HTMLElement} container */
    constructor(container) {
        this.#container = container;
    }

    /** @param {Part[]} parts */
    show(parts) {
        const wanted = new Set(parts.map(({ id }) => id));
        for (const [id, { widget }] of this.#shown) {
            if (!wanted.has(id)) {
                this.#shown.delete(id);
                widget.element.remove();
            }
        }
        parts.forEach(({ id, make, props }, at) => {
            const latest = this.#shown.get(id)?.latest ?? { props };
            const widget = this.#shown.get(id)?.widget ?? make(() => latest.props);
            latest.props = props;
            this.#shown.set(id, { latest, widget });
            if (this.#container.children[at] !== widget.element) {
                this.#container.insertBefore(widget.element, this.#container.children[at] ?? null);
            }
            widget.update();
        });
    }
}
