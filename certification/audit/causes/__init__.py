"""The one change, of the rules or of how a file is read, that explains its wrong rounds."""
