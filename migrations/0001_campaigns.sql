-- Ids are never reused (AUTOINCREMENT), or an old button would open another dungeon.
-- `folded` columns hold a name as it is compared. `used` and `opened` hold ticks of the clock.

CREATE TABLE clock (tick INTEGER NOT NULL) STRICT;
INSERT INTO clock VALUES (0);

CREATE TABLE campaigns (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    owner       INTEGER NOT NULL,
    name        TEXT NOT NULL,
    folded      TEXT NOT NULL,
    party_level INTEGER,
    party_size  INTEGER,
    UNIQUE (owner, folded)
) STRICT;

-- The owner has a row here too.
CREATE TABLE gms (
    user     INTEGER NOT NULL,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    used     INTEGER NOT NULL,
    PRIMARY KEY (user, campaign)
) STRICT, WITHOUT ROWID;
CREATE INDEX gms_by_campaign ON gms (campaign);

CREATE TABLE invitations (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    user     INTEGER NOT NULL,
    UNIQUE (campaign, user)
) STRICT;

-- What lists and searches need. The dungeon itself is in `bodies`, so that they never page through it.
CREATE TABLE dungeons (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign       INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    name           TEXT NOT NULL,
    folded         TEXT NOT NULL,
    seed           TEXT NOT NULL,
    options        TEXT NOT NULL, -- JSON
    generator      INTEGER NOT NULL,
    floors         INTEGER NOT NULL,
    rooms          INTEGER NOT NULL,
    revealed       INTEGER NOT NULL,
    used           INTEGER NOT NULL,
    -- Who made it, until anyone changes it: they alone may replace it with "Try another".
    draft_of       INTEGER,
    -- Whether its maker chose these, so that "Try another" keeps them.
    chose_name     INTEGER NOT NULL,
    chose_faction  INTEGER NOT NULL
) STRICT;
CREATE INDEX dungeons_by_campaign ON dungeons (campaign, used);

CREATE TABLE bodies (
    dungeon INTEGER PRIMARY KEY REFERENCES dungeons ON DELETE CASCADE,
    json    BLOB NOT NULL -- the dungeon file, gzipped
) STRICT;

-- A room as it was before its latest restock.
CREATE TABLE undos (
    dungeon INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    room    INTEGER NOT NULL,
    json    BLOB NOT NULL,
    PRIMARY KEY (dungeon, room)
) STRICT;

-- What one user has done in one channel.
CREATE TABLE seats (
    user         INTEGER NOT NULL,
    channel      INTEGER NOT NULL,
    campaign     INTEGER REFERENCES campaigns ON DELETE SET NULL,
    has_revealed INTEGER NOT NULL DEFAULT 0,
    dungeon      INTEGER REFERENCES dungeons ON DELETE SET NULL, -- the last one made or recalled here
    opened       INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (user, channel)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_campaign ON seats (campaign);
CREATE INDEX seats_by_dungeon ON seats (dungeon);

-- The channels in which each dungeon has been revealed. The latest in a channel is its table.
CREATE TABLE showings (
    channel INTEGER NOT NULL,
    dungeon INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    used    INTEGER NOT NULL,
    PRIMARY KEY (channel, dungeon)
) STRICT, WITHOUT ROWID;
CREATE INDEX showings_by_dungeon ON showings (dungeon);

-- Reveal messages, so that /unreveal can delete them.
CREATE TABLE posts (
    message INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL,
    dungeon INTEGER NOT NULL REFERENCES dungeons ON DELETE CASCADE,
    room    INTEGER NOT NULL,
    part    TEXT,
    -- Whether the bot is in that channel itself. If not, only the interaction's token can delete the message.
    present INTEGER NOT NULL,
    token   TEXT,
    posted  INTEGER NOT NULL -- Unix time
) STRICT;
CREATE INDEX posts_by_room ON posts (dungeon, room);
CREATE INDEX posts_with_tokens ON posts (posted) WHERE token IS NOT NULL;
