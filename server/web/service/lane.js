// Lets one render be under way at a time. Each purpose has one waiting place, and a newer job takes
// it over, so requests cannot pile up.

const QUIET_MS = 200;

/** @typedef {() => Promise<void>} Job which deals with its own failure */

export class Lane {
    /** @type {Map<string | symbol, Job>} */
    #urgent = new Map();
    /** @type {Map<string, Job>} */
    #later = new Map();
    #running = false;
    #quietAt = 0;
    #timer = 0;
    #held;

    /** @param {() => boolean} held whether jobs that can wait should, as during a drag */
    constructor(held) {
        this.#held = held;
    }

    /**
     * For what the user is waiting to see.
     * @param {string | symbol} purpose
     * @param {Job} job
     */
    now(purpose, job) {
        this.#urgent.set(purpose, job);
        this.#advance();
    }

    /**
     * For what can wait until the user pauses.
     * @param {string} purpose
     * @param {Job} job
     */
    later(purpose, job) {
        this.#later.set(purpose, job);
        this.#advance();
    }

    /**
     * An urgent job that is never replaced.
     * @template T
     * @param {() => Promise<T>} work
     * @returns {Promise<T>}
     */
    run(work) {
        return new Promise((resolve, reject) => {
            this.now(Symbol(), () => work().then(resolve, reject));
        });
    }

    async #advance() {
        clearTimeout(this.#timer);
        const jobs = this.#urgent.size > 0 ? this.#urgent : this.#later;
        if (this.#running || jobs.size === 0) {
            return;
        }
        if (jobs === this.#later && (this.#held() || performance.now() < this.#quietAt)) {
            this.#timer = setTimeout(() => this.#advance(), QUIET_MS / 2);
            return;
        }
        const [[purpose, job]] = jobs;
        jobs.delete(purpose);
        this.#running = true;
        try {
            await job();
        } finally {
            this.#running = false;
            this.#quietAt = jobs === this.#urgent ? performance.now() + QUIET_MS : 0;
            this.#advance();
        }
    }
}
