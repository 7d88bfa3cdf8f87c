"""The library of evidence, earlier sightings, repeats, the inbox and verdicts."""
