"""HTTP: the public routes, the OpenAI route and the console's. Pages are built from `frontend/`."""
