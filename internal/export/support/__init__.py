"""What exported scripts are built on. A script gets a copy of each definition it uses."""
