"""The widgets and the visitor's state that several pages use."""
