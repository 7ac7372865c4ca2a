"""Attackers: from publications, their channels and auxiliary data to claims."""
