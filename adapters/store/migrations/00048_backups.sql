-- +goose Up
-- When each kind of thing last happened to the server's data: a backup, a failed one, a restore.
CREATE TABLE backup_events (
    kind        TEXTID PRIMARY KEY,
    happened_at DATETIME NOT NULL
);
