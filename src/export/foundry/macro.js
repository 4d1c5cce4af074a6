// Makes a journal, and a scene for each floor, from the data above.

/**
 * @typedef {{ actor: ?string, name: string, x: number, y: number, side: number, disposition: number }} Creature
 * @typedef {{ name: string, file: string, png: string, width: number, height: number, grid: object,
 *             walls: object[], lights: object[], notes: object[], creatures: Creature[] }} Floor
 * @typedef {{ _id: string, name: string, level: number, html: string }} Page
 */

const LEVEL = "defaultLevel0000";
const hasLevels = game.release.generation >= 14;
const journalId = foundry.utils.randomID();
/** @type {Map<string, ?object>} */
const actors = new Map();

/** @param {Floor} floor @returns {Promise<string>} its picture's path */
async function upload(floor) {
  const bytes = Uint8Array.from(atob(floor.png), (letter) => letter.charCodeAt(0));
  const file = new File([bytes], `${floor.file}-${journalId}.png`, { type: "image/png" });
  const picker = foundry.applications.apps.FilePicker.implementation;
  const uploaded = await picker.upload("data", `worlds/${game.world.id}`, file, {});
  if (!uploaded?.path) throw new Error("Foundry would not take the map's picture, so nothing was made.");
  return uploaded.path;
}

/** @param {?string} id @returns {Promise<?object>} the system's own actor, imported once */
async function actorOf(id) {
  if (id && !actors.has(id)) {
    const fetching = Actor.implementation.fetchExisting(`Compendium.dnd5e.actors24.Actor.${id}`);
    actors.set(id, await fetching.catch(() => null));
  }
  return actors.get(id) ?? null;
}

/** @param {Creature} creature @returns {Promise<object>} a hidden token, which is plain if it has no actor */
async function tokenOf({ actor: id, name, x, y, side, disposition }) {
  const [actor, placed] = [await actorOf(id), { name, x, y, disposition, hidden: true }];
  const token = actor ? (await actor.getTokenDocument(placed)).toObject() : { ...placed, width: side, height: side };
  return hasLevels ? { ...token, level: LEVEL } : token;
}

/** @param {Floor} floor @param {string} src @returns {Promise<object>} */
async function sceneOf(floor, src) {
  const { name, width, height, grid } = floor;
  const onLevel = (/** @type {object} */ thing) => (hasLevels ? { ...thing, levels: [LEVEL] } : thing);
  const tokens = [];
  for (const creature of game.system.id === "dnd5e" ? floor.creatures : []) tokens.push(await tokenOf(creature));
  const background = { src };
  return {
    ...(hasLevels ? { levels: [{ _id: LEVEL, name, background }], initialLevel: LEVEL } : { background }),
    ...{ _id: foundry.utils.randomID(), name, width, height, grid, padding: 0, tokenVision: true, tokens },
    // The name of a scene in the navigation bar would be a spoiler.
    navigation: false,
    journal: journalId,
    walls: floor.walls.map(onLevel),
    lights: floor.lights.map(onLevel),
    notes: floor.notes.map((note) => onLevel({ ...note, entryId: journalId })),
  };
}

/** @param {Page} page @param {number} index @returns {object} */
function pageOf({ _id, name, level, html }, index) {
  const text = { format: 1, content: html.replaceAll("<journal>", journalId) };
  return { _id, name, type: "text", sort: 1000 * (index + 1), title: { level }, text };
}

const scenes = [];
for (const floor of dungeon.scenes) scenes.push(await sceneOf(floor, await upload(floor)));
const journal = { _id: journalId, name: dungeon.name, pages: dungeon.pages.map(pageOf) };
await JournalEntry.implementation.create(journal, { keepId: true });
for (const scene of scenes) await Scene.implementation.create(scene, { keepId: true });

const missing = [...actors.values()].filter((actor) => !actor).length;
if (missing) ui.notifications.warn(`${missing} kinds of creature were not in the compendium, and have plain tokens.`);
ui.notifications.info("The dungeon is ready: see Scenes and Journal.");
// It holds the pictures, which every client would otherwise load with the world.
await this?.delete?.();
