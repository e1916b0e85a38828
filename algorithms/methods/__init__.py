"""The clustering methods: each is a function from a `Space` to a `Clustering`."""
