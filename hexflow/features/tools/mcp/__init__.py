"""The MCP servers that the owner lists, as her tools."""
