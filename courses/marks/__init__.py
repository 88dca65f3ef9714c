"""The only writer of each work's summary, of releases and of the record of changes."""
