"""From a campaign's settings to schedules and to the programs that play them."""
