"""From a user's targets and statements to verdicts."""
