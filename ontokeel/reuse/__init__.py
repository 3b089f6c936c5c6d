"""The reuse of past investigation reports."""
