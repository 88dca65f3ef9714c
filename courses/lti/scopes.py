"""What this site asks a platform to allow."""

ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ_COLUMNS = f"{COLUMNS}.readonly"
ALL = [ROSTER, SCORE, COLUMNS, READ_COLUMNS]
