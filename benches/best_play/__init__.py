"""Best play in Pig, by Oddsmith and its peers."""
