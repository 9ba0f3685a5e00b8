"""The sentence that answers "does radiomics add?"."""

from radiomics_core.analyses.compare_result import CompareResult
from radiomics_core.analyses.gain import SIGNIFICANCE, Gain
from radiomics_core.base.phrases import counted, listed
from radiomics_core.models import MODELS
from radiomics_core.pipeline.predictors import VARIABLE_KINDS
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.views import wording
from radiomics_core.views.blocks import Verdict

BASELINES = {
    "clinical": "the clinical variables",
    "volume": "volume",
    "clinical+volume": "the clinical variables and tumour volume",
}


def verdict(result: CompareResult) -> Verdict:
    answer = _answer(result)
    text = f"{answer.text} {_predictors(result)}{wording.rests_on(result.leading)}"
    features_count = result.gain is None or result.gain.verdict == "adds"
    if features_count and result.leading_features and not set(result.leading_features) & set(result.leading):
        text += f" Of the features, most on {listed(result.leading_features)}."
    if not result.unassigned:
        return Verdict(text, answer.tone)
    return Verdict(
        f"This is provisional, because it leaves out {counted(len(result.unassigned), 'column')} that may belong in "
        f"the baseline: {listed(result.unassigned, 30)}. Say what each is, on Upload or with --role. {text}",
        "caution",
    )


def _answer(result: CompareResult) -> Verdict:
    if result.gain:
        return _on_gain(result, result.gain)
    lead, p_value = result.lead, result.p_against_chance
    reached = f"held-out {result.measure} of {wording.with_interval(lead.performance.held_out(lead.headline_metric))}"
    if p_value is None:
        return Verdict(
            f"{MODELS.labels[lead.model]} ({PREDICTORS[lead.predictors].lower()}) reaches a {reached}. "
            "Whether radiomics adds anything needs both radiomic features and a clinical or volume baseline."
        )
    better = (
        "predict the outcome better"
        if p_value < SIGNIFICANCE
        else "are not shown to predict the outcome better"
    )
    return Verdict(
        f"The features {better} than chance ({wording.p_phrase(p_value)}): their Rad-score reaches a {reached}. "
        "Whether they add anything needs clinical variables or the tumour volume to set them against.",
        "neutral" if p_value < SIGNIFICANCE else "caution",
    )


def _on_gain(result: CompareResult, gain: Gain) -> Verdict:
    without, with_it = (row.performance.held_out().value for row in result.deciding)
    baseline, useful = BASELINES[result.deciding[0].predictors], result.settings.useful_gain
    tested = f"{baseline} ({wording.p_phrase(gain.held_out.p_value)})"
    figures = (
        f"The held-out {result.measure} is {with_it:.3f} with the Rad-score and {without:.3f} without, a difference "
        f"of {wording.with_interval(gain.held_out, '+z.3f')}."
    )
    if gain.allowed_for:
        others = listed(gain.allowed_for)
        figures += f" The test also allows for {others}, which went with the outcome; these figures do not."
    if gain.bends:
        figures += (
            " Both high and low values of some features go with the outcome, which the Rad-score cannot use."
        )
    if gain.verdict == "no-useful-gain":
        return Verdict(
            f"No useful gain: radiomics is not shown to add to {tested}, and a gain of {useful:g} in "
            f"{result.measure} is ruled out. {figures}"
        )
    if gain.verdict == "inconclusive":
        return Verdict(
            f"Inconclusive: radiomics is not shown to add to {tested}, but a gain of {useful:g} in {result.measure} "
            f"is not ruled out. Roughly {gain.patients_needed:,} patients in all would settle it. {figures}",
            "caution",
        )
    if gain.highest < useful:
        return Verdict(
            f"Radiomics adds to {tested}, but the gain is under {useful:g}, too small to matter. {figures}"
        )
    if gain.held_out.low <= 0:
        return Verdict(
            f"Radiomics adds to {tested}, but the gain is not yet visible in held-out patients. {figures}"
        )
    return Verdict(f"Radiomics adds to {tested}. {figures}", "good")


def _predictors(result: CompareResult) -> str:
    kinds, parts = VARIABLE_KINDS.get(result.lead.predictors, set()), []
    if "clinical" in kinds and result.clinical:
        parts.append(f"Clinical variables: {_with_gaps(result.clinical)}.")
    if "volume" in kinds and result.volume:
        parts.append(f"Volume: {_with_gaps(result.volume)}.")
    if "radiomic" in kinds and result.population.features:
        parts.append(f"Radiomic features: {result.population.features:,}.")
    return " ".join(parts)


def _with_gaps(missing: dict[str, float]) -> str:
    return listed(
        (f"{name} ({share:.0%} missing)" if share > 0.1 else name for name, share in missing.items()), 30
    )
