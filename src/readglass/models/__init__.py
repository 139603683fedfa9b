"""Vision models: presets, one file for each wire protocol, retries and fallback."""
