"""The parameters that several tools have, each written once."""
