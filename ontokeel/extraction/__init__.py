"""From files to proposed facts, in this process or in many. Nothing here changes a store."""
