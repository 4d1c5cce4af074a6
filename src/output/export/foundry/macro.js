// Makes a journal, and a scene for each floor, from the data above.

/**
 * @typedef {{ actor: ?string, name: string, x: number, y: number, side: number, disposition: number }} Creature
 * @typedef {{ name: string, file: string, png: string, width: number, height: number, grid: object,
 *             walls: object[], lights: object[], notes: object[], creatures: Creature[] }} Floor
 * @typedef {{ _id: string, name: string, level: number, html: string }} Page
 */

const LEVEL = "defaultLevel0000";
const PACK = "dnd5e.actors24";
const hasLevels = game.release.generation >= 14;
const isFifthEdition = game.system.id === "dnd5e";
const journalId = foundry.utils.randomID();
/** @type {Map<string, ?object>} */
const actors = new Map();
/** @type {Set<string>} the names of the creatures that got no actor */
const actorless = new Set();

/** @param {"info" | "warn" | "error"} level @param {string} text */
function tell(level, text) {
  // A notification is HTML, and names are the users' own text.
  const html = text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  ui.notifications[level](html, { permanent: level !== "info" });
}

/** @param {Floor} floor @returns {Promise<string>} its picture's path */
async function upload(floor) {
  const bytes = Uint8Array.from(atob(floor.png), (letter) => letter.charCodeAt(0));
  const file = new File([bytes], `${floor.file}-${journalId}.png`, { type: "image/png" });
  const picker = foundry.applications.apps.FilePicker.implementation;
  const uploaded = await picker.upload("data", `worlds/${game.world.id}`, file, {});
  if (!uploaded?.path) throw new Error("Foundry would not take the map's picture.");
  return uploaded.path;
}

/** @param {?string} id @returns {Promise<?object>} the system's own actor, imported once */
async function actorOf(id) {
  if (id && !actors.has(id)) {
    // An older release of the system has no `fetchExisting`.
    const fetching = Actor.implementation.fetchExisting?.(`Compendium.${PACK}.Actor.${id}`);
    actors.set(id, await fetching?.catch(() => null));
  }
  return actors.get(id) ?? null;
}

/** @param {Creature} creature @returns {Promise<object>} a hidden token, which is plain if it has no actor */
async function tokenOf({ actor: id, name, x, y, side, disposition }) {
  const [actor, placed] = [await actorOf(id), { name, x, y, disposition, hidden: true }];
  if (!actor) actorless.add(name);
  const token = actor ? (await actor.getTokenDocument(placed)).toObject() : { ...placed, width: side, height: side };
  return hasLevels ? { ...token, level: LEVEL } : token;
}

/** @param {Floor} floor @param {string} src @returns {Promise<object>} */
async function sceneOf(floor, src) {
  const { name, width, height, grid } = floor;
  const onLevel = (/** @type {object} */ thing) => (hasLevels ? { ...thing, levels: [LEVEL] } : thing);
  const tokens = [];
  for (const creature of isFifthEdition ? floor.creatures : []) tokens.push(await tokenOf(creature));
  const background = { src };
  return {
    ...(hasLevels ? { levels: [{ _id: LEVEL, name, background }], initialLevel: LEVEL } : { background }),
    ...{ _id: foundry.utils.randomID(), name, width, height, grid, padding: 0, tokenVision: true, tokens },
    // Either would be a spoiler. Unless it is told not to, Foundry activates a new scene when no other is active.
    navigation: false,
    active: false,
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

/** @param {typeof Scene | typeof JournalEntry} kind @param {{ name: string }} data */
async function create(kind, data) {
  // Foundry may refuse a document without throwing.
  const created = await kind.implementation.create(data, { keepId: true });
  if (!created) throw new Error(`Foundry would not create "${data.name}".`);
}

function reportMissingActors() {
  if (!dungeon.scenes.some((floor) => floor.creatures.length)) return;
  const advice = "Stat blocks are in the journal.";
  if (!isFifthEdition) {
    tell("warn", `This world does not use the dnd5e system, so no tokens were placed. ${advice}`);
  } else if (!game.packs.has(PACK) || !Actor.implementation.fetchExisting) {
    tell("warn", `The compendium ${PACK} could not be used, so tokens have no actors. Update dnd5e. ${advice}`);
  } else if (actorless.size) {
    const names = [...actorless].join(", ");
    tell("warn", `These are not in the compendium, so their tokens have no actors: ${names}. ${advice}`);
  }
}

async function setUp() {
  if (!game.user.isGM) throw new Error("Only a GM can run this macro.");
  if (game.release.generation < 13) throw new Error("This macro needs Foundry 13 or later.");
  // Uploads are the likeliest to fail, so they come before anything is made.
  const [pictures, scenes] = [[], []];
  for (const floor of dungeon.scenes) pictures.push(await upload(floor));
  for (const [index, floor] of dungeon.scenes.entries()) scenes.push(await sceneOf(floor, pictures[index]));
  await create(JournalEntry, { _id: journalId, name: dungeon.name, pages: dungeon.pages.map(pageOf) });
  for (const scene of scenes) await create(Scene, scene);
}

try {
  await setUp();
} catch (error) {
  // Foundry shows a macro's own errors only in the browser's console.
  console.error(error);
  return tell("error", `The dungeon was not set up. ${error.message}`);
}
reportMissingActors();
tell("info", "The dungeon is ready: see Scenes and Journal.");
// It holds the pictures, which every client would otherwise load with the world.
await this?.delete?.();
