-- +goose Up
-- Amounts are cents. The partial indexes serve the firm-wide lists, and also hold what their totals read.
CREATE TABLE fee_accounts (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    whole_claim BOOLEAN NOT NULL,
    basis TEXT,
    exception TEXT,
    bot_changes TEXT,
    confirmed TEXT,
    confirmed_hurricane_percent BIGINT NOT NULL,
    earned BIGINT NOT NULL,
    unbilled BIGINT NOT NULL,
    received BIGINT NOT NULL,
    invoiced BIGINT NOT NULL,
    collected BIGINT NOT NULL,
    outstanding BIGINT NOT NULL,
    costs BIGINT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE UNIQUE INDEX fee_accounts_claim ON fee_accounts (firm_id, claim_id);
CREATE INDEX fee_accounts_unbilled ON fee_accounts (firm_id, created_at, id, claim_id, unbilled) WHERE unbilled > 0;

CREATE TABLE fee_entries (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    date DATE NOT NULL,
    month TEXTID NOT NULL,
    amount BIGINT NOT NULL,
    earned BIGINT NOT NULL,
    cause TEXT NOT NULL,
    author TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX fee_entries_claim ON fee_entries (firm_id, claim_id, created_at, id);
CREATE INDEX fee_entries_month ON fee_entries (firm_id, month, created_at, id, claim_id, amount);

CREATE TABLE checks (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    check_number TEXT NOT NULL,
    number_key TEXTID NOT NULL,
    check_date DATE,
    label TEXT NOT NULL,
    total_amount BIGINT NOT NULL,
    allocations TEXT NOT NULL,
    coverage_lines TEXT,
    before_pa_contract BOOLEAN,
    document_id TEXTID,
    endorsement_status TEXT NOT NULL,
    endorsement_requests TEXT,
    deposited_at DATE,
    author TEXT NOT NULL,
    corrected TEXT,
    voided TEXT,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX checks_claim ON checks (firm_id, claim_id, created_at, id);
CREATE UNIQUE INDEX checks_number ON checks (firm_id, claim_id, number_key) WHERE number_key <> '' AND voided IS NULL;
CREATE INDEX checks_undeposited ON checks (firm_id, created_at, id, claim_id, total_amount, endorsement_status, voided)
    WHERE endorsement_status <> 'deposited' AND voided IS NULL;

CREATE TABLE estimates (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    side TEXT NOT NULL,
    revision BIGINT NOT NULL,
    date DATE NOT NULL,
    label TEXT NOT NULL,
    replacement_cost BIGINT NOT NULL,
    recoverable_depreciation BIGINT NOT NULL,
    non_recoverable_depreciation BIGINT NOT NULL,
    deductible BIGINT NOT NULL,
    actual_cash_value BIGINT NOT NULL,
    net_claim BIGINT NOT NULL,
    coverages TEXT NOT NULL,
    document_id TEXTID,
    author TEXT NOT NULL,
    voided TEXT,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX estimates_claim ON estimates (firm_id, claim_id, created_at, id);

CREATE TABLE offers (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    kind TEXT NOT NULL,
    amount BIGINT NOT NULL,
    date DATE NOT NULL,
    note TEXT NOT NULL,
    document_id TEXTID,
    accepted_at DATE,
    author TEXT NOT NULL,
    voided TEXT,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX offers_claim ON offers (firm_id, claim_id, created_at, id);

CREATE TABLE costs (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    date DATE NOT NULL,
    vendor TEXT NOT NULL,
    description TEXT NOT NULL,
    amount BIGINT NOT NULL,
    borne_by TEXT NOT NULL,
    client_agreed_at DATE,
    document_id TEXTID,
    author TEXT NOT NULL,
    voided TEXT,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX costs_claim ON costs (firm_id, claim_id, created_at, id);

CREATE TABLE invoices (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    invoice_number TEXTID NOT NULL,
    status TEXT NOT NULL,
    bill_to TEXT NOT NULL,
    issued_at DATE,
    due_date DATE,
    memo TEXT NOT NULL,
    lines TEXT NOT NULL,
    total BIGINT NOT NULL,
    paid BIGINT NOT NULL,
    payments TEXT NOT NULL,
    written_off BIGINT NOT NULL,
    balance BIGINT NOT NULL,
    author TEXT NOT NULL,
    write_off TEXT,
    voided TEXT,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX invoices_claim ON invoices (firm_id, claim_id, created_at, id);
CREATE UNIQUE INDEX invoices_number ON invoices (firm_id, invoice_number);
CREATE INDEX invoices_unpaid ON invoices (firm_id, created_at, id, claim_id, issued_at, balance) WHERE balance > 0;

CREATE INDEX requests_on_claim ON requests (firm_id, claim_id, status, kind);
