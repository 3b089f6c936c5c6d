"""The workbench: pages for people, a REST API, and a SPARQL endpoint."""
