"""Reading investigation reports, and learning which findings go with which problems."""
