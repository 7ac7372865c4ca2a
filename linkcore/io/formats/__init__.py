"""One module for each family of file formats. Each gives a raw table."""
