"""`spec new`: a first spec from a rule sheet, with what is left to a person marked."""
