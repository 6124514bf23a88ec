"""A request that needs a plan and tools."""
