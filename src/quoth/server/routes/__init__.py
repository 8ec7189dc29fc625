"""The server's routes. Each module adds its own to the app, with `add_routes`."""
