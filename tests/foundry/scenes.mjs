// Compares a scene with its floor in the dungeon's JSON file, which docs/format.md describes.

import assert from "node:assert/strict";

/**
 * @typedef {import("./stubs.mjs").Data} Data
 * @typedef {import("./stubs.mjs").World} World
 * @typedef {[x: number, y: number]} Point
 */

/** Squares of rock around the picture. */
const MARGIN = 2;
/** Each kind's `door`, `ds` and `sight`. An archway is no wall. */
const DOORS = { door: [1, 0, 20], locked: [1, 2, 20], stuck: [1, 2, 20], portcullis: [1, 2, 0], secret: [2, 0, 20] };

/** @param {unknown[]} actual @param {unknown[]} expected @param {string} what */
function assertSameItems(actual, expected, what) {
  const sorted = (/** @type {unknown[]} */ items) => items.map((item) => JSON.stringify(item)).sort();
  assert.deepEqual({ [what]: sorted(actual) }, { [what]: sorted(expected) });
}

/** @param {Data} scene @param {Data} floor @returns {Data} the scene, measured in the floor's own squares */
function inSquares(scene, floor) {
  const open = [...floor.rooms, ...floor.passages].flatMap((part) => part.squares);
  const corner = [0, 1].map((axis) => Math.min(...open.map((at) => at[axis])) - MARGIN);
  const scaled = (/** @type {number[]} */ all) => all.map((pixel, nth) => pixel / scene.grid.size + corner[nth % 2]);
  const placed = (/** @type {Data} */ thing) => ({ ...thing, at: scaled([thing.x, thing.y]) });
  const walls = scene.walls.map((wall) => ({ ...wall, c: scaled(wall.c) }));
  return { walls, lights: scene.lights.map(placed), notes: scene.notes.map(placed), tokens: scene.tokens.map(placed) };
}

/** @param {Data} wall @param {Point} from @param {Point} to @returns {boolean} */
function crosses({ c: [x1, y1, x2, y2] }, from, to) {
  /** @type {(a: Point, b: Point, c: Point) => boolean} */
  const turnsLeft = ([ax, ay], [bx, by], [cx, cy]) => (bx - ax) * (cy - ay) > (by - ay) * (cx - ax);
  const [one, two] = [[x1, y1], [x2, y2]];
  return turnsLeft(from, to, one) !== turnsLeft(from, to, two) && turnsLeft(one, two, from) !== turnsLeft(one, two, to);
}

/** @param {Data} scene @param {World} world */
function checkPicture(scene, world) {
  const png = world.files.get((scene.levels?.[0] ?? scene).background.src);
  assert.equal(png?.toString("latin1", 1, 4), "PNG", "the background is not an uploaded picture");
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [scene.width, scene.height]);
}

/** @param {Data} map */
function checkWalls({ walls, lights, notes }) {
  const solid = walls.filter((wall) => !wall.door);
  assertSameItems(solid.map(({ c }) => c.slice(0, 2)), solid.map(({ c }) => c.slice(2)), "walls must join end to end");
  for (const { at } of [...lights, ...notes]) {
    const between = solid.filter((wall) => crosses(wall, at, [-1000, -777]));
    assert.ok(between.length % 2 === 1, `the light or pin at ${at} is in the rock`);
  }
}

/** @param {Data} map @param {Data} floor */
function checkDoors({ walls }, floor) {
  const strays = new Set(walls.filter((wall) => wall.door));
  for (const { kind, at: [x, y] } of floor.doors) {
    // Whoever walks through a doorway must meet its door and nothing else.
    const [dx, dy] = floor.tiles[y - 1][x] === "." && floor.tiles[y + 1][x] === "." ? [0, 0.6] : [0.6, 0];
    const met = walls.filter((wall) => crosses(wall, [x + 0.5 - dx, y + 0.5 - dy], [x + 0.5 + dx, y + 0.5 + dy]));
    const states = met.map(({ door = 0, ds = 0, sight = 20 }) => [door, ds, sight]);
    // A secret door may be flush with the wall on both sides.
    const count = kind === "secret" && met.length === 2 ? 2 : Number(kind in DOORS);
    assertSameItems(states, Array(count).fill(DOORS[kind]), `${kind} at ${x},${y}`);
    for (const wall of met) strays.delete(wall);
  }
  assert.deepEqual([...strays], [], "some doors are in no doorway");
}

/** @param {Data} map @param {Data} floor */
function checkLights({ lights }, floor) {
  const lit = floor.rooms.flatMap((room) => room.furniture).filter((piece) => piece.light);
  const expected = lit.map(({ at, size, nudge = [0, 0], light }) => {
    return [[0, 1].map((axis) => (at[axis] + size[axis] / 2 + nudge[axis] / 100).toFixed(2)), light.feet];
  });
  const actual = lights.map(({ at, config }) => [at.map((part) => part.toFixed(2)), config.bright]);
  assertSameItems(actual, expected, "lights");
}

/** @param {Data} map @param {Data} floor @param {Data} journal */
function checkPins({ notes }, floor, journal) {
  assert.equal(notes.length, floor.rooms.length, "count of pins");
  for (const { number, name, squares } of floor.rooms) {
    const pin = notes.find(({ at }) => squares.some((square) => `${square}` === `${at.map(Math.floor)}`));
    const page = journal.pages.find(({ _id }) => _id === pin?.pageId && journal._id === pin.entryId);
    assert.deepEqual([pin?.text, page?.name], [`${number}. ${name}`, `${number}. ${name}`]);
  }
}

/** @param {Data} map @param {Data} floor @param {Data} dungeon @param {World} world @param {string[]} absent */
function checkTokens({ tokens }, floor, dungeon, world, absent) {
  const isHere = (/** @type {Data} */ person) => person.at && floor.rooms.some((room) => room.number === person.room);
  const creatures = [...floor.rooms.flatMap((room) => room.monsters), ...dungeon.story.people.filter(isHere)];
  const expected = creatures.map(({ at, stat_block: kind, name, person }) => ({
    ...{ at, hidden: true, width: dungeon.stat_blocks[kind]?.space ?? 1 },
    name: name ?? dungeon.story.people.find(({ id }) => id === person)?.name ?? kind,
    actor: absent.includes(kind) ? undefined : kind,
  }));
  const actual = tokens.map(({ at, hidden, width, name, actorId }) => {
    return { at, hidden, width, name, actor: world.actors.get(actorId) };
  });
  assertSameItems(actual, expected, "tokens");
}

/** @param {World} world @param {Data} dungeon @param {string[]} absent The creatures that the compendium lacks. */
export function checkScenes(world, dungeon, absent) {
  assert.equal(world.scenes.length, dungeon.floors.length, "count of scenes");
  assert.equal(world.files.size, dungeon.floors.length, "count of pictures");
  for (const [index, floor] of dungeon.floors.entries()) {
    const [scene, [journal]] = [world.scenes[index], world.journals];
    assert.ok(scene.name.startsWith(dungeon.name), "the scene lacks the dungeon's name");
    const { active, navigation, tokenVision } = scene;
    assert.deepEqual({ active, navigation, tokenVision }, { active: false, navigation: false, tokenVision: true });
    const map = inSquares(scene, floor);
    checkPicture(scene, world);
    checkWalls(map);
    checkDoors(map, floor);
    checkLights(map, floor);
    checkPins(map, floor, journal);
    checkTokens(map, floor, dungeon, world, absent);
  }
}
