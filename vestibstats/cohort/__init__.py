"""A study's patients, checked and ready to analyse, and the simulator."""
