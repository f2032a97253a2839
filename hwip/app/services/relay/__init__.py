"""The relay's use cases. `gateway.Relay` admits each request and calls its route's handler."""
