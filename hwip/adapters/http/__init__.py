"""The relay or the hosted service, over HTTP and a WebSocket."""
