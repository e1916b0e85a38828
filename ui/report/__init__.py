"""Self-contained HTML pages. They need Jinja2 and Matplotlib."""
