"""The rules, a module for each chapter of the rulebook or large part of one."""
