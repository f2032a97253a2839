"""The relay on the network: its API, its socket and the web app, as ASGI on uvicorn."""
