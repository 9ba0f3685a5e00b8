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

    def besides(self, name: str) -> list[str]:
        """The name's other words."""
        text = words(name)
        for pattern in self._patterns:
            text = pattern.sub(" ", text)
        return text.split()

    def found(self, name: str) -> set[str]:
        """The name's words that are among these terms."""
        text = words(name)
        return {word for p in self._patterns for match in p.finditer(text) for word in match[0].split()}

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
    r"|^column \d+$|^unnamed \d+$|comments?|notes?|remarks?|^source file$"
)
SCANNER = Terms(
    r"^(scanner|batch)( (id|name|model|type|code))?$",
    r"scanner|batch|gerat",
    r"model name|^(device|machine)$",
    r"manufacturer|vendor|hersteller",
    r"cent(re|er|ro)(?! of)|zentrum|hospital(?! stay)|institution|institute|affiliation"
    r"|ziekenhuis|krankenhaus|klinik(um)?|hopital|ospedale|centrum|data access group"
    r"|^((study|imaging) )?site( id)?$",
    r"^sheet$",
)
ACQUISITION = Terms(
    r"kernel|kvp|slice|spacing|(pixel|voxel) size|reconstruction|recon|convolution|exposure|tube|focal spots?"
    r"|filter type|instance number|rescale|software|modality|protocol|field strength|tesla|flip angle|fov"
    r"|(repetition|echo|inversion|uptake|acquisition|scan) time|acquisition|scan options|(patient|image) position"
    r"|contrast (enhanced|agent|bolus|phase|medium)|iv contrast|injected|bin (width|size|count)|series|coil"
    r"|^(rows|columns|tr|te|ce|st|mas|pitch|matrix|thickness)$"
)
SPLIT = Terms(
    r"^(split|set|subset|cohort|data ?set|partition|fold|kept aside)$|train(ing)?|validation|test set"
)
OUTCOME = Terms(
    r"^(outcome|target|label|class|y|endpoint|event|response|responder)$",
    r"outcome|endpoint|^(target|label)|pcr|trg|response|responder|ansprechen",
    r"recurrence|recurred|recur|relapse|rezidiv|recidi(v[ea]?|ef)|progression|progressed|复发|再発",
    r"(death|dead|died|mortality|surv(ival)?|os|pfs|dfs|rfs|alive) (at |by |within )?\d+"
    r"|\d+ \w+ (survival|os|mortality)",
    r"death|dead|died|deceased|mortality|(survival|vital) status|deadstatus|^(os |pfs |dfs )?(status|event)$|死亡",
    r"(distant|local|locoregional|treatment) failure",
)
FOLLOW_UP = Terms(
    r"surv(ival|ived)?|os|pfs|dfs|rfs|dss|css|efs|dmfs|lrfs|lrc|ttp|follow ?up|fu|censor(ed|ing)?|events?|alive"
    r"|dates?|datum|dob|time|futime|last (contact|seen|known|visit)"
    r"|(days|weeks|months|years) (to|from|between|until|since)"
    r"|^(days|months)$|locoregional|distant|local control|failure|toxicity|remission|regression|recist|yp ?[tn]|mandard"
)
NAMELESS = Terms(r"^(v|x|f|var|feat|feature|rad|radiomics?) \d+$|^(f|feature)$")
BOOKKEEPING = Terms(r"redcap.*|(?<= )complete$|timestamp")


class Topic:
    """Something that is no predictor. `details` are words that may go with its terms, and say nothing alone."""

    def __init__(self, *terms: Terms, details: str) -> None:
        self._terms, self._details = terms, Terms(rf"{details}|\d+|of|the|in|at|to|or|and")

    def mentioned(self, name: str) -> frozenset[str]:
        return frozenset(word for terms in self._terms for word in terms.found(name))

    def explains(self, name: str) -> bool:
        """Whether every word is understood: 'Heart failure' and 'PSA doubling time' are no follow-up."""
        own = self.mentioned(name)
        return bool(own - _TWO_MEANINGS) and own | self._details.found(name) >= set(words(name).split())


_TWO_MEANINGS = {"site", "path", "thickness", "class", "status"}  # also of a tumour
IMAGING = Topic(
    SCANNER,
    ACQUISITION,
    details="ct|mri?|pet|scan|image|imaging|pixel|model|name|id|code|type|number|description|thickness|diameter"
    "|resolution|slope?|intercept|versions?|x?ray|current|voltage|time|dose|activity|volume|[xyzt]|tr|te|[cm]m|m[als]|kv",
)
ENDPOINTS = Topic(
    FOLLOW_UP,
    OUTCOME,
    details="(day|week|month|year|yr|mo)s?|[dmy]|overall|disease|free|specific|local|regional|status|cause|last"
    r"|^\w+ date$|^date of \w+$|from|until|by|within|duration|length|any|binary|flag|indicator"
    "|best|complete|patholog(ic|ical)",
)
SETS = Topic(SPLIT, details="test|set|split|cohort|group|data|internal|external|is")
LABELS = Topic(ID, IDENTIFIER, details=f"{_PERSON}|image|mask|scan|series|lesion|roi|file|instance|number|no")
RECORDS = Topic(BOOKKEEPING, details="form|survey|record")
_BASELINE = (
    r"age|alter|edad|eta|leeftijd|sex[eo]?|sesso|gender|geschlecht|geslacht|weight|weigh ?in|gewicht|height|bmi|bsa"
    r"|body (mass|surface)|ecog|kps|karnofsky|who|performance|asa|stag(e|ing)|stadium|grad(e|ing)|tnm|ajcc( \d)?"
    r"|^[cp] ?[tnm]|^[tnm](?=$| category)|smok\w+|pack ?years?|alcohol|histolog\w+|histopatholog\w+|subtype"
    r"|hpv|p 16|egfr|kras|braf|alk|idh( [12])?|mgmt|mutations?|er|pr|her 2|ki 67|pd l 1|psa|gleason|cea|afp"
    r"|ca (19( 9)?|125|15( 3)?)|ldh|crp|h(a?emoglobin|b)|albumin|creatinine|bilirubin|platelets?|neutrophils?"
    r"|lymphocytes?|wbc|nlr|glucose|fev 1|charlson|comorbidit\w+|diabetes|menopaus\w+|race|ethnicity|oncotype"
    r"|(tumou?r|lesion|primary) (size|length|diameter|location|site)|nodes|(lymphovascular|perineural) invasion"
    r"|年龄|年齢|나이"
)
_TREATMENT = r"dose|gy|fractions|cycles|chemo\w*|\w*therapy|therapie|treatment|trt|surgery|radiation|(neo)?adjuvant|arm"
BASELINE, TREATMENT = Terms(_BASELINE), Terms(_TREATMENT)
CLINICAL = Terms(_BASELINE, _TREATMENT, "body|year|clinical|clin")  # about a patient, whenever it is known
_HARMLESS = Terms(
    r"(pre|before) ?(treatment|op|operative|therapy|surgery|rt)|at|in|of|and|or|the|baseline|initial|diagnosis|dx"
    r"|scan|presentation|patient|tumou?r|primary|clinical|clin|patholog(y|ic|ical)|path|overall|group|category"
    r"|status|score|index|type|level|count|class|history|ps|[cp]?[tnm]|lymph|positive|serum|molecular|mol"
    r"|translocation|methylation|expression|years?|yrs?|jahre|percent|pct|kg|lbs?|[cm]m|[mnu]?g|[md]?l|mmol|iu|u"
)
# Every variable of the generated clinical demo is known at its start.
DEMO_CLINICAL = (
    "location",
    "lobe",
    "suv_max",
    "bed_gy",
    "fractions",
    "chemotherapy",
    "statin",
    "anti_inflammatory",
)
STATISTICS = Terms(
    r"mean|median|mode|(min|max)(imum)?|range|interquartile|percentile|sd|std|(co)?variance|energy|entropy|uniformity"
    r"|contrast|correlation|homogeneity|dissimilarity|inertia|complexity|strength|emphasis"
)


def known_beforehand(name: str) -> bool:
    """Every word has to be understood, since 'age at relapse' can be written in any language."""
    name = re.sub(r"\(choice=.*\)$|\{.*\}$", "", name)  # REDCap's tick boxes, and legends
    return name in BASELINE and not _HARMLESS.besides(" ".join(BASELINE.besides(name)))


# Of an outcome's name and levels.
CENSORING = Terms(r"\w*censor\w*|cens|cnsr|censur\w*|zensi?\w+")
LOST = Terms(r"lost|ltfu?|lfu|withdr\w+|drop(ped)? ?outs?|moved|emigrated")
NOT_ASSESSED = Terms(
    r"^(n ?[eadk]|unk|([cp]?[tnmgr]|trg)? ?x)$|unknown|unclear|uncertain|indeterminate|equivocal|missing"
    r"|pending|refused"
    r"|(not|non|un|in) ?(evalua|assess|availab|known|done|applicab|report|record)\w*|no (data|info\w*|follow ?up)"
)
STATE = Terms(
    r"alive|living|dead|died|death|deceased|ned|awd|do[dc]|^p?[cp]r$|^[sp]d$|stable|progress\w+|respon\w+|remission"
    r"|recurr\w+|relapsed?|local|(loco)?regional|distant|metasta\w+|complete|partial|good|moderate|poor|minimal"
    r"|low|intermediate|medium|high|mild|severe|benign|malignant"
)

_NO = "0|no|n|false|f|negative|neg|-|absent|none|alive|living|censored|benign|unchecked|nein|non|nee|否|无|無|なし"
_YES = (
    "1|yes|y|true|t|positive|pos|+|present|dead|died|deceased|event|malignant|checked|ja|oui|si|sí|是|有|あり"
)
NO, YES = frozenset(_NO.split("|")), frozenset(_YES.split("|"))
