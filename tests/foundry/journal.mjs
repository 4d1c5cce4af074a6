// Compares the journal with the dungeon's JSON file, and makes sure that users' text is only text.

import assert from "node:assert/strict";

/** @typedef {import("./stubs.mjs").Data} Data */

const OWN_TAGS = /<\/?(?:p|h3|em|strong|div)>|<div class="fvtt narrative">/g;
const ROOM_LINK = /@UUID\[JournalEntry\.(\w+)\.JournalEntryPage\.(\w+)\]\{([^}]+)\}/g;
/** The start of what Foundry or dnd5e turns into a link, a roll or a reference. */
const ENRICHED = /[@&]\w+\[|\[\[/;
const ENTITIES = { lt: "<", gt: ">", amp: "&", quot: '"' };

/** @param {string} html @returns {string} what a reader sees of it; throws if any of it would do more than show */
export function inertText(html) {
  const bare = html.replace(OWN_TAGS, "");
  assert.doesNotMatch(bare, /[<>]/);
  return bare.replace(/&#?(\w+);/g, (_, name) => ENTITIES[name] ?? String.fromCodePoint(Number(`0${name}`)));
}

/** @param {Data} page @param {Data} journal @returns {string} */
function read(page, journal) {
  const unlinked = page.text.content.replace(ROOM_LINK, (link, entryId, pageId, label) => {
    assert.ok(entryId === journal._id && journal.pages.some(({ _id }) => _id === pageId), `${link} leads nowhere`);
    return label;
  });
  const text = inertText(unlinked);
  assert.doesNotMatch(text, ENRICHED);
  return text.replaceAll("\u2060", "");
}

/** @param {Data[]} journals @param {Data} dungeon */
export function checkJournal(journals, dungeon) {
  assert.deepEqual(journals.map(({ name }) => name), [dungeon.name]);
  const [journal] = journals;
  assert.equal(new Set(journal.pages.map(({ _id }) => _id)).size, journal.pages.length, "pages share an id");
  const texts = new Map(journal.pages.map((page) => [page.name, read(page, journal)]));
  /** @type {(title: string, words: string) => void} */
  const assertSays = (title, words) => assert.ok(texts.get(title)?.includes(words), `page "${title}" lacks "${words}"`);
  for (const { number, name, description } of dungeon.floors.flatMap((floor) => floor.rooms)) {
    const notes = dungeon.play?.notes[number] ?? "";
    for (const line of `${description}\n${notes}`.split(/[\n\u2028]/)) assertSays(`${number}. ${name}`, line.trim());
  }
  for (const [name, { hp }] of Object.entries(dungeon.stat_blocks)) assertSays(name, `${hp}`);
}
