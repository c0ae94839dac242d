// Values that a choice took out of an object, kept for when the choice is taken back. They last as
// long as the page, and follow the object through its edits.

/** @type {WeakMap<object, Record<string, Record<string, Json>>>} */
const SET_ASIDE = new WeakMap();

/**
 * @param {Json} object
 * @param {string} choice such as "mode=exp"
 */
export function setAsideFor(object, choice) {
    return SET_ASIDE.get(object)?.[choice];
}

/**
 * Makes `next` the successor of `object`.
 * @template {object} T
 * @param {Json} object
 * @param {T} next
 * @param {Record<string, Record<string, Json>>} [more] values by the choice that had them
 */
export function succeed(object, next, more) {
    SET_ASIDE.set(next, { ...SET_ASIDE.get(object), ...more });
    return next;
}
