"""The Python API. `paleoannot/__init__.py` names what is public."""
