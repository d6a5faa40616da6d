-- +goose Up
CREATE TABLE served (
    single   INTEGER PRIMARY KEY CHECK (single = 1),
    settings TEXT NOT NULL
);
