"""Spreadsheets. A module for each format reads the cells, and `grid` lays them out as pages."""
