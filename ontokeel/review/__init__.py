"""What people decide about facts and entities, and what models learn from that."""
