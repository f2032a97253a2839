"""The MCP servers, and what they share."""
