"""From files to proposed facts: readers, rules, the neural model, training and scoring."""
