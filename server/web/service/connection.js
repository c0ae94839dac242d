// Requests to the server, which wait out what can pass: a missing token, a full queue, a restart.
import { byId, confirmed, setText } from "../lib/dom.js";
import { preference, setPreference } from "../state/preferences.js";
import { Problem } from "./problem.js";

const POLL_SECONDS = 1;
const SUSPICION_SECONDS = 3; // a request is this late before the server's health is asked for
const SILENCE_SECONDS = 3; // and that answer this late before the user is told
const UNAVAILABLE = [502, 503]; // from a proxy, or from a server that is starting or stopping

/** @type {(seconds: number) => Promise<void>} */
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** @type {(path: string) => Promise<Response>} */
const probe = (path) =>
    fetch(path, { cache: "no-store", signal: AbortSignal.timeout(SILENCE_SECONDS * 1000) });

export class Connection {
    #token = preference("token", "");
    /** @type {Promise<void> | undefined} */
    #asking;

    get hasToken() {
        return this.#token !== "";
    }

    /**
     * A successful reply, read in full.
     * @param {string} path
     * @param {string} [body]
     * @param {string} [method]
     */
    request(path, body, method = body === undefined ? "GET" : "POST") {
        return this.#exchange(async (headers) => {
            const reply = await fetch(path, { method, headers, body });
            return { reply, content: await reply.arrayBuffer() };
        });
    }

    /**
     * @param {string} path
     * @param {string} [body]
     * @returns {Promise<Json>}
     */
    async json(path, body) {
        return JSON.parse(new TextDecoder().decode((await this.request(path, body)).content));
    }

    /**
     * Stores a file. Unlike fetch, XMLHttpRequest tells how much has been sent.
     * @param {Blob} file
     * @param {(sent: number) => void} [onProgress] in bytes
     * @returns {Promise<{id: string, isNew: boolean}>}
     */
    async upload(file, onProgress) {
        const { reply, content } = await this.#exchange(
            (headers) =>
                new Promise((resolve, reject) => {
                    const request = new XMLHttpRequest();
                    request.open("POST", "v1/assets");
                    request.responseType = "arraybuffer";
                    Object.entries(headers).forEach((header) =>
                        request.setRequestHeader(...header),
                    );
                    request.upload.onprogress = (event) => onProgress?.(event.loaded);
                    request.onerror = reject;
                    request.onload = () =>
                        resolve({
                            reply: new Response(null, { status: request.status }),
                            content: request.response,
                        });
                    request.send(file);
                }),
        );
        return {
            id: JSON.parse(new TextDecoder().decode(content)).id,
            isNew: reply.status === 201,
        };
    }

    /**
     * @typedef {{reply: Response, content: ArrayBuffer}} Answer
     * @param {(headers: Record<string, string>) => Promise<Answer>} attempt
     * @returns {Promise<Answer>}
     */
    async #exchange(attempt) {
        for (let drops = 0; drops < 3;) {
            const token = this.#token;
            const answer = await this.#watch(
                attempt(token ? { Authorization: `Bearer ${token}` } : {}),
            );
            if (!answer || UNAVAILABLE.includes(answer.reply.status)) {
                // A request that fails while the server is well must not be sent for ever.
                drops += (await this.#awaitServer()) ? 0 : 1;
            } else if (answer.reply.status === 429) {
                const seconds = Number(answer.reply.headers.get("Retry-After")) || POLL_SECONDS;
                this.#announce(`The server is busy. Trying again in ${seconds} s.`);
                await pause(seconds);
            } else if (answer.reply.status === 401) {
                await this.#replaceToken(token);
            } else {
                this.#announce("");
                if (!answer.reply.ok) {
                    throw await Problem.from(new Response(answer.content, answer.reply));
                }
                return answer;
            }
        }
        this.#announce("");
        throw new Problem({ detail: "The server is up, but this request did not get through." });
    }

    /**
     * Waits for an answer, and meanwhile tells a frozen server from a slow render.
     * @param {Promise<Answer>} coming
     * @returns {Promise<Answer | undefined>} nothing if the connection failed
     */
    async #watch(coming) {
        let waiting = true;
        const timer = setInterval(async () => {
            const alive = await probe("healthz").catch(() => undefined);
            if (waiting) {
                this.#announce(
                    alive
                        ? ""
                        : "The server is not answering. Your scene is safe here; waiting for it.",
                );
            }
        }, SUSPICION_SECONDS * 1000);
        const answer = await coming.catch(() => undefined);
        waiting = false;
        clearInterval(timer);
        return answer;
    }

    /** @returns {Promise<boolean>} whether it had been away */
    async #awaitServer() {
        for (let away = false; ; away = true) {
            const reply = await probe("readyz").catch(() => undefined);
            if (reply?.ok) {
                return away;
            }
            this.#announce(
                reply?.status === 503
                    ? "The server is not ready. Waiting for it."
                    : "The server cannot be reached. Your scene is safe here; waiting for it to return.",
            );
            await pause(POLL_SECONDS);
        }
    }

    /** @param {string} refused */
    async #replaceToken(refused) {
        if (refused === this.#token) {
            await (this.#asking ??= this.#askForToken().finally(() => (this.#asking = undefined)));
        }
    }

    async #askForToken() {
        const input = byId("token", HTMLInputElement);
        byId("token-refused").hidden = !this.hasToken;
        input.value = "";
        if (await confirmed(byId("token-dialog", HTMLDialogElement))) {
            this.#token = input.value.trim().replace(/^Bearer +/i, "");
            setPreference("token", this.#token, { shared: false });
        }
    }

    /** @param {string} message */
    #announce(message) {
        setText(byId("connection"), message);
    }
}
