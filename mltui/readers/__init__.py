"""Files in, rule tables and data tables out: one module for each format."""
