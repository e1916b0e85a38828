"""The steps that divide a graph of neighbours into regions."""
