package store

const auditTable = "audit_entries"
