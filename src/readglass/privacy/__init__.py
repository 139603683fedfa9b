"""Finding secrets in what the reader saw, and hiding them in its text and in the pixels."""
