-- Facts that were only words become data as well, and each run gets a ledger of what it earned.

-- Where a room's name, description and notes name somebody, as JSON. NULL if they name nobody.
ALTER TABLE rooms ADD COLUMN mentions TEXT;

-- The dungeons that src/store/upgrade.rs has still to convert. It empties this table in the same
-- transaction, but for any dungeon that is too damaged to read.
CREATE TABLE unconverted (
    dungeon INTEGER PRIMARY KEY REFERENCES dungeons ON DELETE CASCADE
) STRICT;
INSERT INTO unconverted SELECT id FROM dungeons;
