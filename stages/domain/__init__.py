"""Sort documents into finance, law, medical and other, or into domains of the user's own."""

from lpdata.stages.domain.looks import EarlyLook, SecondLook
from lpdata.stages.domain.settings import DomainSettings
from lpdata.stages.domain.sites import SiteDomain
from lpdata.stages.domain.stage import Domain

__all__ = ["Domain", "DomainSettings", "EarlyLook", "SecondLook", "SiteDomain"]
