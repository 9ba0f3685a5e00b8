"""What the methods text cites. A step's description cites one by its key in square brackets."""

REFERENCES = {
    "valkema": "Valkema et al. Nucl Med Commun 2023. doi:10.1097/mnm.0000000000001707",
    "zhou": "Zhou et al. Radiother Oncol 2016;119:501-504.",
    "johnson": "Johnson, Li and Rabinovic. Biostatistics 2007;8:118-127.",
    "standardisation": "Chatterjee et al. IEEE Trans Radiat Plasma Med Sci 2019;3:210-215.",
    "chatterjee": "Chatterjee et al. IEEE Trans Radiat Plasma Med Sci 2019;3:201-209.",
    "friedman": "Friedman, Hastie and Tibshirani. J Stat Softw 2010;33:1-22.",
    "nadeau": "Nadeau and Bengio. Mach Learn 2003;52:239-281.",
    "delong": "DeLong, DeLong and Clarke-Pearson. Biometrics 1988;44:837-845.",
    "vickers": "Vickers and Elkin. Med Decis Making 2006;26:565-574.",
}
