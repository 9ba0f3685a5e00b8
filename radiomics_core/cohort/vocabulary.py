"""What a column's name suggests. Names are compared as lower-case words, whatever joined them."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=50_000)
def words(name: str) -> str:
    """'PatientID' and 'patient_id' are both 'patient id'; 'surv2yr' is 'surv 2 yr'."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Za-z]{2})(?=[A-Z][a-z]{2})", " ", unaccented)
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", unicodedata.normalize("NFC", spaced).lower()))


class Terms:
    """Patterns for whole words, the most telling first."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = [re.compile(rf"(?<!\S)(?:{pattern})(?!\S)") for pattern in patterns]

    def rank(self, name: str) -> int | None:
        text = words(name)
        return next((rank for rank, pattern in enumerate(self._patterns) if pattern.search(text)), None)

    def __contains__(self, name: str) -> bool:
        return self.rank(name) is not None

    def ranked(self, names: list[str]) -> list[str]:
        ranks = {name: rank for name in names if (rank := self.rank(name)) is not None}
        return sorted(ranks, key=ranks.__getitem__)


_PERSON = "(patient(en|e)?|paciente|paziente|pat|pt|subject|subj|case|participant|record|sample|study)"
ID = Terms(
    rf"^{_PERSON} ?(id|identifier|no|nr|num|number|nummer|code|#)$|^id( {_PERSON})?$|^(pid|mrn|usubjid)$",
    rf"^(?!pt$){_PERSON}s?$|(patient|subject|case) id$|^id subject$|^sample name$"
    r"|^(患者|病例|환자) ?(id|编号|番号|번호)$",
    r"(?<!glcm )id$|identifier|pseudonym|^(patient )?name$|patient name|name of roi|^(编号|住院号)$",
)
IDENTIFIER = Terms(
    r"ids?|uid|mrn|identifier|accession|(sur|first|last|file)?name|initials|path|folder|hash|address|phone"
    r"|e ?mail|(post|zip) ?code|(nhs|hospital|record|serial|row) (no|number)|^(no|nr|#|index|row|x|image|mask)$"
    r"|^column \d+$|^unnamed \d+$|comments?|notes?|remarks?"
)
SCANNER = Terms(
    r"^(scanner|batch)( (id|name|model|type|code))?$",
    r"scanner|batch|gerat",
    r"model name|^(device|machine)$",
    r"manufacturer|vendor|hersteller",
    r"cent(re|er|ro)(?! of)|zentrum|hospital(?! stay)|institution|institute|affiliation"
    r"|^((study|imaging) )?site( id)?$",
    r"^(sheet|source file)$",
)
ACQUISITION = Terms(
    r"kernel|kvp|slice|spacing|(pixel|voxel) size|reconstruction|recon|convolution|exposure|tube|focal spots?"
    r"|filter type|instance number|rescale|software|modality|protocol|field strength|tesla|flip angle|fov"
    r"|(repetition|echo|inversion|uptake|acquisition|scan) time|acquisition|scan options|(patient|image) position"
    r"|contrast (enhanced|agent|bolus|phase|medium)|iv contrast|injected|bin (width|size|count)|series|coil"
    r"|^(rows|columns|tr|te|ce|st|mas|pitch|matrix|thickness)$"
)
SPLIT = Terms(r"^(split|set|subset|cohort|data ?set|partition|fold)$|train(ing)?|validation|test set")
OUTCOME = Terms(
    r"^(outcome|target|label|class|y|endpoint|event|response|responder)$",
    r"outcome|endpoint|^(target|label)|pcr|trg|response|responder|ansprechen",
    r"recurrence|recurred|recur|relapse|rezidiv|recidive?|progression|progressed|复发|再発",
    r"(death|dead|died|mortality|surv(ival)?|os|pfs|dfs|rfs|alive) (at |by |within )?\d+"
    r"|\d+ \w+ (survival|os|mortality)",
    r"death|dead|died|deceased|mortality|(survival|vital) status|deadstatus|^(os |pfs |dfs )?(status|event)$|死亡",
)
FOLLOW_UP = Terms(
    r"surv(ival|ived)?|os|pfs|dfs|rfs|dss|css|efs|dmfs|lrfs|lrc|ttp|follow ?up|fu|censor(ed|ing)?|events?|alive"
    r"|dates?|datum|dob|time|futime|last (contact|seen|known|visit)"
    r"|(days|weeks|months|years) (to|from|between|until|since)"
    r"|^(days|months)$|locoregional|distant|local control|failure|toxicity|remission|regression|recist|yp ?[tn]|mandard"
)
NAMELESS = Terms(r"^(v|x|f|var|feat|feature|rad|radiomics?) \d+$")
CLINICAL = Terms(
    r"age|alter|edad|leeftijd|sex[eo]?|gender|geschlecht|weight|weigh ?in|gewicht|height|bmi|bsa|body"
    r"|ecog|kps|karnofsky|who"
    r"|performance|asa|stag(e|ing)|stadium|grad(e|ing)|tnm|[cp]?[tnm]$(?<!\w\w\w)(?<! .)"
    r"|smok\w+|pack ?years?|alcohol"
    r"|histolog\w+|hpv|egfr|kras|alk|idh|mgmt|er|pr|her 2|ki 67|pd l 1|psa|gleason|cea|afp|ca (19|125|15)|ldh|crp"
    r"|h(a?emoglobin|b)|albumin|creatinine|bilirubin|platelets?|neutrophils?|lymphocytes?|wbc|nlr|glucose|fev 1"
    r"|dose|gy|fractions|cycles|chemo\w*|therapy|treatment|surgery|charlson|comorbidit\w+|diabetes|menopaus\w+"
    r"|(tumou?r|lesion) (size|length|diameter|location)|nodes"
    r"|race|ethnicity|year|oncotype|clinical|clin|年龄|年齢|나이"
)

_NO = "0|no|n|false|f|negative|neg|-|absent|none|alive|living|censored|benign|unchecked|nein|non|nee|否|无|無|なし"
_YES = (
    "1|yes|y|true|t|positive|pos|+|present|dead|died|deceased|event|malignant|checked|ja|oui|si|sí|是|有|あり"
)
NO, YES = frozenset(_NO.split("|")), frozenset(_YES.split("|"))
