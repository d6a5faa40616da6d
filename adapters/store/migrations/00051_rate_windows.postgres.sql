-- +goose Up
-- Each bot's calls of the last minute. Unlogged, since that is not worth a wait for the disk.
CREATE UNLOGGED TABLE rate_windows (
    bot_id  TEXTID PRIMARY KEY,
    seconds TEXT NOT NULL
);
