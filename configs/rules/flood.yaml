# Not legal advice. docs/deadlines.md explains the format and lists what is not modelled.
id: nfip
name: Federal flood (NFIP)
policy: nfip
# A claim with no policy type gets these too, when its loss type has one of these words.
perils: [flood, surge]

rules:
  - id: nfip.proof_of_loss
    title: Send the sworn flood proof of loss
    citation: 44 C.F.R. pt. 61, app. A
    owed_by: client
    kind: bar
    trigger: date_of_loss
    count: 60 days
    met_by: [proof_of_loss_received_at]
    note: FEMA may extend this in writing for an event.

  - id: nfip.appeal
    title: Appeal the flood denial to FEMA
    citation: 44 C.F.R. § 62.20
    owed_by: client
    kind: bar
    trigger: claim_denied_at
    count: 60 days

  - id: nfip.suit
    title: File any suit on the flood policy
    citation: 42 U.S.C. § 4072
    owed_by: client
    kind: bar
    trigger: claim_denied_at
    count: 1 year
    note: It runs from the first written denial, even a partial one. An appeal or appraisal does not pause it.
