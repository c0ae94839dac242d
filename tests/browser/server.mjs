// The real server, on a loopback port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import { ROOT } from "../support/chromium.mjs";

const BRUME = path.resolve(process.env.BRUME_BUILD ?? path.join(ROOT, "build"), "brume");

export class Server {
    #process;
    #folder;
    #flags;
    port = 0;

    /** Later flags override the usual ones. */
    constructor(...flags) {
        this.#flags = flags;
    }

    get url() {
        return `http://127.0.0.1:${this.port}`;
    }

    /** After `stop`, it starts again on the port that it had. */
    async start() {
        this.#folder = await mkdtemp(path.join(tmpdir(), "brume-test-"));
        const flags = ["--port", this.port, "--data-dir", this.#folder, ...this.#flags];
        this.#process = spawn(BRUME, ["serve", ...flags], { stdio: ["ignore", "ignore", "pipe"] });
        let log = "";
        this.#process.stderr.on("data", (text) => (log += text));
        await once(this.#process, "spawn");
        while (this.#running) {
            const [, port] = /http:\/\/[^\s"/]+:(\d+)/.exec(log) ?? [];
            if (port) {
                this.port = Number(port);
                if ((await fetch(`${this.url}/readyz`)).ok) {
                    return this;
                }
            }
            await pause(20);
        }
        throw new Error(`the server did not become ready:\n${log}`);
    }

    get #running() {
        return this.#process.exitCode === null && this.#process.signalCode === null;
    }

    async stop() {
        if (this.#running) {
            this.#process.kill();
            await once(this.#process, "exit");
        }
        await rm(this.#folder, { recursive: true, force: true });
    }

    /** Holds the server still, or lets it go on. */
    freeze(frozen) {
        this.#process.kill(frozen ? "SIGSTOP" : "SIGCONT");
    }

    async assetIds() {
        const { assets } = await (await fetch(`${this.url}/v1/assets`)).json();
        return assets.map(({ id }) => id);
    }

    /** The bytes of a render that must succeed. */
    async render(scene) {
        const reply = await fetch(`${this.url}/v1/render`, {
            method: "POST",
            body: JSON.stringify(scene),
        });
        if (!reply.ok) {
            throw new Error(await reply.text());
        }
        return Buffer.from(await reply.arrayBuffer());
    }
}
