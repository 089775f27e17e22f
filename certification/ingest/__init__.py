"""Other people's files, read as they were really saved. See docs/histories.md."""
