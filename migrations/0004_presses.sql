-- The button presses that have counted lately, so that a double press counts once. None is kept
-- for much more than an hour. src/play/presses.rs explains how they are used.
CREATE TABLE presses (
    digest  INTEGER PRIMARY KEY, -- a hash of the press, so that no user's id or text is kept
    expires REAL NOT NULL        -- Unix time
) STRICT;
