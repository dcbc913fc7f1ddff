"""The review page: a local web server, and in static/ the page that it serves."""
