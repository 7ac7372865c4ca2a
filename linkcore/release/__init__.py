"""From a file to a release: protections, what they cost, the search, the plan and the export."""
