"""Addresses: their parts, the site that each belongs to, and lists of them."""

from stages.sites.addresses import AddressList
from stages.sites.lists import read_addresses
from stages.sites.names import sites_of
from stages.sites.pages import page_name

__all__ = ["AddressList", "page_name", "read_addresses", "sites_of"]
