"""The console and the avatar: their routes. The pages are built from `frontend/`."""
