"""The cluster explorer: a dock that previews a tool while its sliders move."""
