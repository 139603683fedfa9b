"""The front end for DeepSeek Harness: its plugin, the engine behind that, and their set-up."""
