// As much of Foundry and its dnd5e system as the macro may use. Anything else that it reaches for is undefined.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import vm from "node:vm";

import { journalSchema, macroSchema, sceneSchema } from "./schema.mjs";

/**
 * @typedef {Record<string, any>} Data A document's fields, which its schema has checked.
 * @typedef {object} Setup
 * @property {number} generation Foundry's major version.
 * @property {?Record<string, { space: number }>} compendium Its creatures by name, or null if the world has none.
 * @property {string} [system]
 * @property {boolean} [isGM]
 * @property {"upload" | "scene"} [refuses]
 * @typedef {object} World What a macro left behind.
 * @property {Data[]} scenes
 * @property {Data[]} journals
 * @property {Map<string, string>} actors Each one's name by its id.
 * @property {Map<string, Buffer>} files
 * @property {Record<"info" | "warn" | "error", string[]>} told The HTML of each notification.
 * @property {boolean} hasMacro
 */

const PACK = "dnd5e.actors24";
const randomID = () => randomBytes(8).toString("hex");

/** @param {string} name @returns {string} the UUID that dnd5e gives a creature of the SRD */
function uuidOf(name) {
  const words = name.toLowerCase().replace(/[^a-z0-9 ]/g, "");
  const id = `mm${words.replace(/(?:^| +)(.)/g, (_, first) => first.toUpperCase())}`;
  return `Compendium.${PACK}.Actor.${id.padEnd(16, "0").slice(0, 16)}`;
}

/** @param {World} world @param {Setup["compendium"]} compendium */
function actorClass(world, compendium) {
  async function fetchExisting(/** @type {string} */ uuid) {
    const found = Object.entries(compendium ?? {}).find(([name]) => uuidOf(name) === uuid);
    if (!found) throw new Error(`There is no actor ${uuid}`);
    const [[name, { space }], actorId] = [found, randomID()];
    world.actors.set(actorId, name);
    const prototype = { name, actorId, width: space, height: space, hidden: false, disposition: -1 };
    return { getTokenDocument: async (/** @type {Data} */ data) => ({ toObject: () => ({ ...prototype, ...data }) }) };
  }
  return { implementation: { fetchExisting } };
}

/** @param {string} kind @param {import("./schema.mjs").Field} schema @param {?Data[]} store Null refuses all. */
function documentClass(kind, schema, store) {
  async function create(/** @type {Data} */ data, { keepId = false } = {}) {
    schema(data, kind);
    store?.push({ ...structuredClone(data), _id: keepId ? data._id : randomID() });
    return store?.at(-1);
  }
  return { implementation: { create } };
}

/** @param {World} world @param {boolean} isAllowed */
function pickerClass(world, isAllowed) {
  /** @param {string} source @param {string} folder @param {File} file */
  async function upload(source, folder, file) {
    assert.deepEqual([source, folder, file.type], ["data", "worlds/test", "image/png"]);
    assert.match(file.name, /^[\w-]+\.png$/);
    if (!isAllowed) return false;
    const path = `${folder}/${file.name}`;
    world.files.set(path, Buffer.from(await file.arrayBuffer()));
    return { path };
  }
  return { implementation: { upload } };
}

/** Runs it in an empty world. @param {Data} macro @param {Setup} setup @returns {Promise<World>} */
export async function execute(macro, { generation, compendium, system = "dnd5e", isGM = true, refuses }) {
  macroSchema(macro, "Macro");
  const told = { info: [], warn: [], error: [] };
  /** @type {World} */
  const world = { scenes: [], journals: [], actors: new Map(), files: new Map(), told, hasMacro: true };
  const notifier = (/** @type {string[]} */ list) => (/** @type {string} */ html) => list.push(html);
  const FilePicker = pickerClass(world, isGM && refuses !== "upload");
  const packs = new Map(compendium ? [[PACK, {}]] : []);
  const globals = {
    ...{ File, atob, console: { error() {} } },
    game: { release: { generation }, system: { id: system }, world: { id: "test" }, user: { isGM }, packs },
    ui: { notifications: { info: notifier(told.info), warn: notifier(told.warn), error: notifier(told.error) } },
    foundry: { utils: { randomID }, applications: { apps: generation >= 13 ? { FilePicker } : {} } },
    Actor: system === "dnd5e" ? actorClass(world, compendium) : { implementation: {} },
    Scene: documentClass("Scene", sceneSchema(generation), refuses === "scene" ? null : world.scenes),
    JournalEntry: documentClass("JournalEntry", journalSchema, world.journals),
  };
  // Foundry runs a script as a block in an async function, with the macro as `this`.
  const source = `(async function (speaker, actor, token, character, scope) {{${macro.command}\n}})`;
  await vm.runInNewContext(source, globals).call({ delete: async () => (world.hasMacro = false) });
  return world;
}
