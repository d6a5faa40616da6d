-- +goose Up
-- Names for column types that mean the same on SQLite, so that tables are written once.
CREATE DOMAIN textid AS text COLLATE "C";
CREATE DOMAIN datetime AS timestamptz;
CREATE EXTENSION IF NOT EXISTS pg_trgm;
