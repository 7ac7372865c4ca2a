"""An assessment for its reader: who is exposed, a worked example, and the words."""
