/** The server's refusal of a request: an RFC 9457 problem. */
export class Problem extends Error {
    /** @param {{detail: string, pointer?: string, line?: number, column?: number}} body */
    constructor({ detail, pointer, line, column }) {
        super(detail);
        this.pointer = pointer;
        this.line = line;
        this.column = column;
    }

    /** @param {Response} reply which may be a proxy's, and so no problem document */
    static async from(reply) {
        const body = await reply.json().catch(() => ({}));
        return new Problem({ detail: `The server answered ${reply.status}.`, ...body });
    }
}

/** @param {unknown} error */
export function asProblem(error) {
    return error instanceof Problem
        ? error
        : new Problem({ detail: error instanceof Error ? error.message : String(error) });
}
