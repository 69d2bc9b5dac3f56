"""The search for a proof of any proposition. `engine.prove` is the way in."""
