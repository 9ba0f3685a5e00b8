"""All computation behind Radiomics Workbench. Scripts start from `radiomics_core.api`."""

__version__ = "0.2.0"
