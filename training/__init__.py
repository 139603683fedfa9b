"""Makes the weights of the screen recogniser. Not installed; see README.md."""
