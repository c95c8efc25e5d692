"""Addresses: their parts, the site that each belongs to, and lists of them."""

from lpdata.stages.support.sites.addresses import AddressList
from lpdata.stages.support.sites.lists import read_addresses
from lpdata.stages.support.sites.names import sites_of
from lpdata.stages.support.sites.parts import page_names

__all__ = ["AddressList", "page_names", "read_addresses", "sites_of"]
