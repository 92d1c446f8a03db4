"""Live figures: controls, the pictures that follow them, and a still for the saved notebook."""
