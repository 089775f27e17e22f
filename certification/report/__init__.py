"""Results as tables, spreadsheets and a PDF. Nothing here decides anything."""
