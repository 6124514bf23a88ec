"""The engine's operations behind the console's pages."""
