"""Makes a release: protections, the kinds of table, the plan and the export."""
