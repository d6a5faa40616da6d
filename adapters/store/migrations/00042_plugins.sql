-- +goose Up
CREATE TABLE plugins (
    name TEXTID PRIMARY KEY,
    sha256 TEXT NOT NULL,
    manifest TEXT NOT NULL,
    installed_at DATETIME NOT NULL
);

-- A binary is kept here so that every replica, and every backup, has it.
CREATE TABLE plugin_chunks (
    name TEXTID NOT NULL REFERENCES plugins (name) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (name, position)
);

CREATE TABLE plugin_setups (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    name TEXTID NOT NULL REFERENCES plugins (name) ON DELETE CASCADE,
    enabled BOOLEAN NOT NULL,
    access TEXT NOT NULL,
    options TEXT NOT NULL,
    secrets TEXT NOT NULL,
    quarantined BOOLEAN NOT NULL,
    failures_in_a_row INTEGER NOT NULL,
    failure TEXT NOT NULL,
    failed_at DATETIME,
    PRIMARY KEY (firm_id, id),
    UNIQUE (name, firm_id)
);
