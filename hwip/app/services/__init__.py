"""Use cases. They import ports and the domain only."""
