"""The neural extractor. Only `training` and what it imports need torch."""
