-- +goose Up
CREATE TABLE spending (
    firm_id TEXTID NOT NULL,
    bot_id TEXTID NOT NULL,
    day_units BIGINT NOT NULL,
    day_ends_at DATETIME NOT NULL,
    session_units BIGINT NOT NULL,
    session_ends_at DATETIME NOT NULL,
    PRIMARY KEY (firm_id, bot_id),
    FOREIGN KEY (firm_id, bot_id) REFERENCES bots (firm_id, id)
);
