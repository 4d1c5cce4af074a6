// The fields of Foundry's documents. Foundry drops or rounds much of what it does not expect; here it all throws.

import assert from "node:assert/strict";

/** @typedef {(value: any, path: string) => void} Field Throws if the value does not fit. */

/** @param {string} wanted @param {(value: any) => boolean} fits @returns {Field} */
function field(wanted, fits) {
  return (value, path) => fits(value) || assert.fail(`${path} must be ${wanted}, not ${JSON.stringify(value)}`);
}

/** @param {Record<string, Field>} required @param {Record<string, Field>} [optional] @returns {Field} */
function record(required, optional = {}) {
  return (value, path) => {
    field("an object", () => value?.constructor?.name === "Object")(value, path);
    for (const key of Object.keys({ ...required, ...value })) {
      const check = required[key] ?? optional[key] ?? assert.fail(`${path}.${key} is not a field`);
      check(value[key], `${path}.${key}`);
    }
  };
}

/** @param {Field} item @param {number} [length] @returns {Field} */
function list(item, length) {
  return (value, path) => {
    field("a list", Array.isArray)(value, path);
    if (length) oneOf(length)(value.length, `${path}.length`);
    for (const [index, one] of value.entries()) item(one, `${path}[${index}]`);
  };
}

/** @type {(...choices: unknown[]) => Field} */
const oneOf = (...choices) => field(choices.join(" or "), (value) => choices.includes(value));
/** @type {(pattern: RegExp) => Field} */
const matching = (pattern) => field(`like ${pattern}`, (value) => typeof value === "string" && pattern.test(value));
/** @type {(least: number, most?: number) => Field} */
const number = (least, most = Infinity) =>
  field(`a number from ${least} to ${most}`, (value) => Number.isFinite(value) && value >= least && value <= most);
/** @type {(least: number, most?: number) => Field} */
const integer = (least, most = Infinity) =>
  field(`an integer from ${least} to ${most}`, (value) => Number.isInteger(value) && value >= least && value <= most);

const [id, text, flag, pixel] = [matching(/^[A-Za-z0-9]{16}$/), matching(/\S/), oneOf(true, false), integer(0)];
const [sense, picture] = [oneOf(0, 10, 20), record({ src: matching(/\.(png|svg)$/) })];
const grid = record({ type: oneOf(1), size: integer(20), distance: oneOf(5), units: oneOf("ft"), alpha: number(0, 1) });
const [state, colour] = [oneOf(0, 1, 2), matching(/^#[0-9a-f]{6}$/)];
const wallOptions = { door: state, ds: state, move: oneOf(0, 20), sight: sense, light: sense, sound: sense };
const animation = record({ type: oneOf("torch", "flame"), speed: integer(0, 10), intensity: integer(1, 10) });
const glow = record({ bright: number(0), dim: number(0), color: colour, alpha: number(0, 1), animation });
const pin = { entryId: id, pageId: id, text, iconSize: integer(32), fontSize: integer(8, 128), texture: picture };
const token = { name: text, width: number(0.5), height: number(0.5), hidden: flag, disposition: oneOf(-2, -1, 0, 1) };
const [title, body] = [record({ level: integer(1, 6) }), record({ format: oneOf(1), content: text })];
const page = record({ _id: id, name: text, type: oneOf("text"), sort: integer(0), title, text: body });

export const journalSchema = record({ _id: id, name: text, pages: list(page) });

export const macroSchema = record({
  ...{ name: text, type: oneOf("script"), scope: oneOf("global"), command: text },
  _stats: record({ coreVersion: matching(/^13\.\d+$/) }),
});

/** In 14, the picture and all that is placed belong to a level. @param {number} generation @returns {Field} */
export function sceneSchema(generation) {
  const hasLevels = generation >= 14;
  const [level, at] = [oneOf("defaultLevel0000"), { x: pixel, y: pixel }];
  const onLevels = hasLevels ? { levels: list(level, 1) } : {};
  const levels = list(record({ _id: level, name: text, background: picture }), 1);
  const required = {
    ...{ _id: id, name: text, width: integer(1), height: integer(1), padding: oneOf(0), grid, tokenVision: flag },
    ...(hasLevels ? { levels, initialLevel: level } : { background: picture }),
    walls: list(record({ c: list(pixel, 4), ...onLevels }, wallOptions)),
    lights: list(record({ ...at, config: glow, ...onLevels })),
    notes: list(record({ ...at, ...pin, ...onLevels })),
    tokens: list(record({ ...at, ...token, ...(hasLevels && { level }) }, { actorId: id })),
  };
  return record(required, { journal: id, navigation: flag, active: flag });
}
