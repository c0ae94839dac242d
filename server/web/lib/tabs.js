// A row of tabs, which the arrow keys move along.
import { button } from "./dom.js";

export class Tabs {
    selected = "";
    /** @type {Map<string, HTMLButtonElement>} */
    #tabs = new Map();
    #list;
    #onSelect;

    /**
     * @param {HTMLElement} list
     * @param {(name: string) => void} onSelect
     */
    constructor(list, onSelect) {
        this.#list = list;
        this.#onSelect = onSelect;
        list.role = "tablist";
        list.addEventListener("keydown", (event) => this.#step(event));
    }

    /**
     * @param {string[]} names
     * @param {string} selected the first tab stands in for one that is not there
     */
    show(names, selected) {
        if (names.join() !== [...this.#tabs.keys()].join()) {
            this.#tabs = new Map(
                names.map((name) => [
                    name,
                    button({ role: "tab" }, () => this.#select(name), name),
                ]),
            );
            this.#list.replaceChildren(...this.#tabs.values());
        }
        this.selected = names.includes(selected) ? selected : names[0];
        for (const [name, tab] of this.#tabs) {
            tab.ariaSelected = String(name === this.selected);
            tab.tabIndex = name === this.selected ? 0 : -1;
        }
    }

    /** @param {string} name */
    #select(name) {
        this.show([...this.#tabs.keys()], name);
        this.#onSelect(name);
    }

    /** @param {KeyboardEvent} event */
    #step(event) {
        const names = [...this.#tabs.keys()];
        const at = names.indexOf(this.selected);
        const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
        if (next !== undefined) {
            event.preventDefault();
            this.#select(names[(next + names.length) % names.length]);
            this.#tabs.get(this.selected)?.focus();
        }
    }
}
