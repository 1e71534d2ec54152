CREATE TABLE hub (
    secret_key BLOB NOT NULL,
    invite BLOB, -- NULL while revoked
    orders INTEGER NOT NULL,
    orders_followed INTEGER NOT NULL
) STRICT;

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    is_removed INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE VIEW members AS SELECT id, name FROM accounts WHERE NOT is_removed;

CREATE TABLE machines (
    key BLOB PRIMARY KEY,
    account INTEGER REFERENCES accounts, -- NULL for one that its owner has banned
    party INTEGER,
    party_rank INTEGER
) STRICT;

CREATE INDEX machines_by_account ON machines (account);
CREATE INDEX machines_by_party ON machines (party);

-- A tie that does not block asks for friendship. Two who ask each other are friends.
CREATE TABLE ties (
    owner INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    blocks INTEGER NOT NULL,
    PRIMARY KEY (owner, other)
) STRICT;

CREATE INDEX ties_by_other ON ties (other);

CREATE TABLE saves (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    owner INTEGER NOT NULL REFERENCES accounts,
    name TEXT NOT NULL,
    hash BLOB NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (owner, name)
) STRICT;

CREATE TABLE studies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner INTEGER NOT NULL REFERENCES accounts,
    title TEXT NOT NULL,
    content BLOB NOT NULL
) STRICT;

CREATE INDEX studies_by_owner ON studies (owner);

CREATE TABLE testers (
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    account INTEGER NOT NULL REFERENCES accounts,
    number INTEGER NOT NULL,
    result BLOB,
    PRIMARY KEY (study, account)
) STRICT;

CREATE INDEX testers_by_account ON testers (account);

CREATE VIEW usage AS SELECT
    id AS account,
    (SELECT coalesce(sum(length(content)), 0) FROM saves WHERE owner = accounts.id)
    + (SELECT coalesce(sum(length(content)), 0) FROM studies WHERE owner = accounts.id)
    + (SELECT coalesce(sum(length(result)), 0) FROM testers WHERE account = accounts.id) AS bytes
FROM accounts;
