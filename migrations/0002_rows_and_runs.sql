-- A dungeon becomes rows, and what a party did there becomes a run. In the same transaction,
-- src/store/upgrade.rs moves `bodies` and `undos` into these tables and drops them.

-- The dungeon file without its floors: hook, inhabitants, wanderers.
CREATE TABLE heads (
    dungeon INTEGER PRIMARY KEY REFERENCES dungeons ON DELETE CASCADE,
    weight  INTEGER NOT NULL, -- about the bytes of the whole dungeon's file
    json    TEXT NOT NULL
) STRICT;

CREATE TABLE floors (
    dungeon       INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    number        INTEGER NOT NULL, -- from 1
    first_room    INTEGER NOT NULL,
    last_room     INTEGER NOT NULL,
    entrance_room INTEGER,
    exit_room     INTEGER,
    plan          BLOB NOT NULL, -- tiles, stairs, doors and passages, as gzipped JSON
    PRIMARY KEY (dungeon, number)
) STRICT;

CREATE TABLE rooms (
    dungeon               INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    number                INTEGER NOT NULL,
    function              TEXT NOT NULL,
    name                  TEXT NOT NULL,
    folded                TEXT NOT NULL,
    description           TEXT NOT NULL,
    -- Whether the GM wrote them, so that a restock keeps them.
    name_is_pinned        INTEGER NOT NULL,
    description_is_pinned INTEGER NOT NULL,
    contents              BLOB NOT NULL, -- its shape and all that is in it, as gzipped JSON
    PRIMARY KEY (dungeon, number)
) STRICT;
-- Suggestions read this alone, and so never page through contents.
CREATE INDEX rooms_by_name ON rooms (dungeon, number, folded, function, name);

CREATE TABLE notes (
    dungeon INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    room    INTEGER NOT NULL,
    text    TEXT NOT NULL,
    PRIMARY KEY (dungeon, room)
) STRICT;

-- The edits that can still be undone.
CREATE TABLE edits (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    dungeon INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    room    INTEGER,
    kind    TEXT NOT NULL,
    undo    BLOB NOT NULL -- the edit that undoes it, as gzipped JSON
) STRICT;
CREATE INDEX edits_by_room ON edits (dungeon, room);

CREATE TABLE runs (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    dungeon INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    UNIQUE (dungeon, number)
) STRICT;
INSERT INTO runs SELECT id, id, 1 FROM dungeons;

-- A run's log, in order of id.
CREATE TABLE events (
    id      INTEGER PRIMARY KEY,
    run     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    room    INTEGER NOT NULL, -- 0 for the whole dungeon
    only_in INTEGER NOT NULL, -- the one channel that knows of it, or 0 if it happened in the open
    json    TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_room ON events (run, room);

-- The rooms that the log has shown and not hidden again, so that SQL can ask.
CREATE TABLE seen (
    run     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    room    INTEGER NOT NULL,
    only_in INTEGER NOT NULL,
    PRIMARY KEY (run, room, only_in)
) STRICT, WITHOUT ROWID;

-- The dungeons that have been made, recalled or revealed in a channel. What happens in a public
-- thread is also written under its parent with `threads` set, where the threads beside it find it.
CREATE TABLE visits (
    channel INTEGER NOT NULL,
    threads INTEGER NOT NULL,
    dungeon INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    run     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    parent  INTEGER, -- of a thread
    used    INTEGER NOT NULL,
    shown   INTEGER NOT NULL, -- when it was last revealed here, or 0
    PRIMARY KEY (channel, threads, dungeon)
) STRICT, WITHOUT ROWID;
CREATE INDEX visits_by_use ON visits (channel, threads, used);
CREATE INDEX visits_by_showing ON visits (channel, threads, shown);
CREATE INDEX visits_by_dungeon ON visits (dungeon);
CREATE INDEX visits_by_run ON visits (run);
INSERT INTO visits SELECT channel, 0, dungeon, dungeon, NULL, used, used FROM showings;
INSERT INTO visits SELECT channel, 0, dungeon, dungeon, NULL, opened, 0 FROM seats WHERE dungeon IS NOT NULL
    ON CONFLICT DO UPDATE SET used = max(used, excluded.used);
DROP TABLE showings;

-- The campaign that one user last used in one channel, or in its public threads.
ALTER TABLE seats RENAME TO old_seats;
DROP INDEX seats_by_campaign;
CREATE TABLE seats (
    user     INTEGER NOT NULL,
    channel  INTEGER NOT NULL,
    threads  INTEGER NOT NULL,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    used     INTEGER NOT NULL,
    PRIMARY KEY (user, channel, threads)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_campaign ON seats (campaign);
INSERT INTO seats SELECT user, channel, 0, campaign, used FROM old_seats JOIN gms USING (user, campaign);
DROP TABLE old_seats;

ALTER TABLE posts ADD COLUMN run INTEGER REFERENCES runs ON DELETE CASCADE;
UPDATE posts SET run = dungeon;
CREATE INDEX posts_by_run ON posts (run, room);

-- Whether the GM named them, so that "Try another" keeps them.
ALTER TABLE dungeons ADD COLUMN chose_plot INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dungeons ADD COLUMN chose_tone INTEGER NOT NULL DEFAULT 0;

-- A run's fight, until it ends. Its outcome then goes into the log.
CREATE TABLE fights (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    run     INTEGER NOT NULL UNIQUE REFERENCES runs ON DELETE CASCADE,
    channel INTEGER NOT NULL, -- where it is shown
    message INTEGER, -- its latest post
    version INTEGER NOT NULL,
    json    TEXT NOT NULL
) STRICT;

-- The name under which a user last joined a fight in a campaign.
CREATE TABLE characters (
    user     INTEGER NOT NULL,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    name     TEXT NOT NULL,
    PRIMARY KEY (user, campaign)
) STRICT, WITHOUT ROWID;
CREATE INDEX characters_by_campaign ON characters (campaign);

-- A campaign's own stat blocks.
CREATE TABLE monsters (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    name     TEXT NOT NULL,
    folded   TEXT NOT NULL,
    json     TEXT NOT NULL,
    UNIQUE (campaign, folded)
) STRICT;

-- The file that a dungeon's plan came from, for "Try another".
CREATE TABLE maps (
    dungeon INTEGER PRIMARY KEY REFERENCES dungeons ON DELETE CASCADE,
    json    TEXT NOT NULL
) STRICT;
