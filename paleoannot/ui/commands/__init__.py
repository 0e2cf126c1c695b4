"""The rarer actions of the workbench. Each module here is imported, and registers its own with `@command`."""
