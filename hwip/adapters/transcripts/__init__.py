"""The files in which agents keep their conversations."""
