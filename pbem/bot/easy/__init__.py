"""The easy player: rules of thumb, one unit at a time. Others are measured by it: keep it as is."""
