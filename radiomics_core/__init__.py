"""All computation behind Radiomics Workbench. Scripts start from `radiomics_core.api`."""

__version__ = "0.1.0"
