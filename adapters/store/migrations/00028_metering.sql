-- +goose Up
CREATE TABLE spending (
    firm_id TEXTID NOT NULL REFERENCES firms (id),
    -- A bot, or a member for all their personal bots.
    spender_id TEXTID NOT NULL,
    day_units BIGINT NOT NULL,
    day_ends_at DATETIME NOT NULL,
    session_units BIGINT NOT NULL,
    session_ends_at DATETIME NOT NULL,
    PRIMARY KEY (firm_id, spender_id)
);

-- Every call adds a row, so the key is the only index and there are no foreign keys to check.
CREATE TABLE request_log (
    firm_id TEXTID NOT NULL,
    bot_id TEXTID NOT NULL,
    created_at DATETIME NOT NULL,
    id TEXTID NOT NULL,
    via TEXT NOT NULL,
    operation TEXT NOT NULL,
    status INTEGER NOT NULL,
    error_code TEXT NOT NULL,
    microseconds BIGINT NOT NULL,
    input_bytes INTEGER NOT NULL,
    reply_bytes INTEGER NOT NULL,
    price_weight INTEGER NOT NULL,
    units_charged INTEGER NOT NULL,
    address TEXT NOT NULL,
    user_agent TEXT NOT NULL,
    input TEXT NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (firm_id, bot_id, created_at, id)
);

CREATE TABLE usage_days (
    firm_id TEXTID NOT NULL,
    bot_id TEXTID NOT NULL,
    day TEXTID NOT NULL,
    operation TEXTID NOT NULL,
    calls BIGINT NOT NULL,
    refused BIGINT NOT NULL,
    units BIGINT NOT NULL,
    PRIMARY KEY (firm_id, bot_id, day, operation),
    FOREIGN KEY (firm_id, bot_id) REFERENCES bots (firm_id, id)
);
