import io

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.families import feature_family, is_shape_feature
from radiomics_core.cohort.spec import SourceFile
from tests.reading.helpers import column, load, noted, text_file, values, workbook

BODY = "A1,61,0.5\nA2,72,1.5\nA3,55,2.5\n"


@pytest.mark.parametrize(
    "text",
    [
        "id,age,f\n" + BODY,
        "sep=,\nid,age,f\n" + BODY,
        "Exported,2024\nRows,3\n\nid,age,f\n" + BODY,
        "Patient,Patient,Scan\nid,age,f\n" + BODY,
        "id,Measured,\n,age,f\n" + BODY,
        "id,age,f\ntext,years,mm\n" + BODY,
        "id,age,f\n" + BODY + "Total,188,4.5\nMean,62.7,1.5\n",
        "id,age,f\n" + BODY + ",,\n\nNote: ages at diagnosis\n",
        "id,age,f\nA1,61,0.5\nid,age,f\nA2,72,1.5\nA3,55,2.5\n",
        "id,age,f\n" + BODY.replace("\n", ",\n"),
        '"","age","f"\n' + BODY,
        '"age" "f"\n"A1" 61 0.5\n"A2" 72 1.5\n"A3" 55 2.5\n',
        '"","id","age","f"\n"1","A1",61,0.5\n"2","A2",72,1.5\n"3","A3",55,2.5\n',
    ],
)
def test_the_table_is_found(text):
    cohort = load(text)
    assert (list(cohort.ids), values(cohort, "age"), values(cohort, "f")) == (
        ["A1", "A2", "A3"],
        [61, 72, 55],
        [0.5, 1.5, 2.5],
    )
    assert (cohort.roles.clinical, cohort.roles.radiomic, cohort.exclusions) == (("age",), ("f",), ())


def test_patients_with_no_values_are_not_taken_for_legend_or_footnote():
    cohort = load(
        "id,age,f,g\nA0,NA,failed,failed\nA1,61,0.5,1\nA2,72,1.5,2\nA3,70,2.5,3\nA4,71,3.5,4\nA5,,,\n"
    )
    assert list(cohort.ids) == ["A0", "A1", "A2", "A3", "A4", "A5"]


def test_repeated_names_are_both_kept():
    assert list(load("id,f,f ,f (2)\nA1,1.5,2.5,3.5\n").table) == ["id", "f", "f (3)", "f (2)"]


def test_the_user_can_name_the_header_row_and_turn_the_table():
    cohort = load(
        "a,b,c\nkey,X,Y\nf,0.5,1.5\ng,2.5,3.5\n", header_row={"1.csv": "2"}, patients_in={"1.csv": "columns"}
    )
    assert (list(cohort.ids), values(cohort, "g")) == (["X", "Y"], [2.5, 3.5])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no patients"),
        ("id,age\n", "no patients"),
        (BODY, "no column names"),
        ("id,site,f\nA1,lung,0.5\nA2,head, neck,1.5\nA3,lung,2.5\n", "Row 3 .* has 4 cells"),
        ('id,site,f\nA1,"lung,0.5\nA2,head,1.5\n', "quotation mark"),
        ("<table>\n<tr><th>id</th></tr>\n<tr><td>A1</td></tr>\n</table>", "web page.*save it as .xlsx"),
        ('\ufeff<?xml version="1.0"?>\n<Workbook><Row><Cell>1</Cell></Row></Workbook>', "web page or XML"),
        ("MIME-Version: 1.0\n\n<html><td>1</td></html>", "web page"),
        ('[\n {"id": "A1", "f": 0.5},\n {"id": "A2", "f": 1.5}\n]', "is JSON"),
        ("PK\x03\x04 cut short", "damaged"),
        ("\x00\x01\x02\x03" * 50, "not a table"),
    ],
)
def test_broken_files_get_a_plain_message(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("encoding", "name", "levels"),
    [
        ("cp1252", "Größe", ["männlich", "weiblich"]),
        ("cp1252", "Âge", ["décédé", "opéré"]),
        ("cp1250", "Płeć", ["mężczyzna", "kobieta"]),
        ("cp1251", "Пол", ["мужской", "женский"]),
        ("cp932", "性別", ["男性", "女性"]),
        ("gbk", "性别", ["男", "女"]),
        ("cp949", "성별", ["남성", "여성"]),
    ],
)
def test_code_pages_are_guessed_and_named(encoding, name, levels):
    numbers = ",0.12345" * 100
    header = f"id,{name}," + ",".join(f"f{number}" for number in range(100))
    text = header + "\n" + "".join(f"P{number},{levels[number % 2]}{numbers}\n" for number in range(60))
    cohort = load(text_file(text, encoding=encoding))
    assert values(cohort, name)[:2] == levels
    assert noted(cohort, "not UTF-8", "guess")


def test_a_chosen_encoding_is_used_and_a_wrong_one_refused():
    file = text_file("id,site\nA1,Łódź\n", encoding="cp852")
    assert values(load(file, encoding="cp852"), "site") == ["Łódź"]
    with pytest.raises(InputError, match="--encoding"):
        load(file, encoding="utf-8")
    with pytest.raises(InputError, match="no encoding called"):
        load(file, encoding="klingon")


def test_sheets_are_stacked_joined_or_left_by_what_they_hold():
    book = workbook(
        Key=[["Code", "Meaning"], ["x", "not known"]],
        North=[["id", "original_glcm_Idm", "f"], ["N1", 0.5, 1.5], ["N2", 0.6, 1.5]],
        South=[["ID", "f", "original_glcm_Idm"], ["S1", 1.5, 0.7]],
        Clinic=[["Case", "age"], ["S1", 70], ["N2", 60], ["N1", 50]],
    )
    cohort = load(book)
    assert (values(cohort, "original_glcm_Idm"), values(cohort, "age")) == ([0.5, 0.6, 0.7], [50, 60, 70])
    assert list(cohort.scanners) == ["North", "North", "South"] and noted(cohort, "not read: Key")
    with pytest.raises(InputError, match="no sheet called 'West'"):
        load(book, sheet=("West",))


@pytest.mark.parametrize(("top", "left"), [(1, 1), (4, 3)])
def test_cells_merged_downwards_hold_for_each_row(top, left):
    rows = [["id", "Apparat", "Measured", None], [None, None, "age", "f"]]
    rows += [[f"A{number}", "XYZ"[number // 3], 50 + number, number + 0.5] for number in range(9)]
    rows[-1][1] = None
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            book.active.cell(top + row, left + place, cell)
    ranges = [(0, 0, 1, 0), (0, 1, 1, 1), (0, 2, 0, 3), (2, 1, 4, 1), (5, 1, 7, 1), (8, 1, 9, 1)]
    for first, start, last, end in [*ranges, (3, 2, 3, 3), (10, 3, 14, 3), (20, 9, 22, 9)]:
        book.active.merge_cells(None, top + first, left + start, top + last, left + end)
    book.save(content)
    cohort = load(SourceFile("cohort.xlsx", content.getvalue()))
    assert values(cohort, "Apparat") == [*"XXXYYYZZ", None] and noted(cohort, "merged", "in Apparat.")
    assert values(cohort, "f") == [0.5, None, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5]


def test_merged_scanners_saved_as_text_are_filled_in_but_other_blanks_are_not():
    def read(name, written):
        return values(load(column(name, [written.get(row, "") for row in range(20)])), name)

    assert read("scanner", {0: "GE", 12: "Canon"}) == ["GE"] * 12 + ["Canon"] * 8
    assert read("scanner", {0: "GE", 5: "GE", 12: "Canon"}).count(None) == 17
    assert read("scanner", {1: "GE", 12: "Canon"}).count(None) == 18
    assert read("mutation", {0: "KRAS", 12: "ALK"}).count(None) == 18


@pytest.mark.parametrize("form", ["sav", "dta"])
def test_labelled_codes_are_missing_in_any_language_and_labelled_amounts_stay(tmp_path, form):
    columns = {
        "age": ([*range(50, 63), 97, 998], {97: "Weigerung", 998: "ne sait pas"}, [None, None]),
        "marker": ([*range(13), -2, -8], {-2: "geen monster", -8: "拒绝"}, [None, None]),
        "nodes": ([0, 1, 2] * 4 + [3, 3, 55], {55: "nicht untersucht"}, [3, None]),
        "packs": ([*range(5, 18), 0, 99], {0: "never smoked", 99: "99 or more"}, [0, 99]),
    }
    table = pd.DataFrame({"id": range(101, 116)} | {name: given[0] for name, given in columns.items()})
    labels = {name: given[1] for name, given in columns.items()}
    getattr(pyreadstat, f"write_{form}")(table, str(tmp_path / "file"), variable_value_labels=labels)
    cohort = load(tmp_path / "file")
    for name, (written, _, last) in columns.items():
        assert values(cohort, name) == written[:-2] + last
    assert noted(cohort, "age 97 'Weigerung'")
    assert values(load(tmp_path / "file", not_missing=("age:97",)), "age")[-2:] == [97, None]


@pytest.mark.parametrize("form", ["sav", "dta"])
def test_value_labels_become_levels(tmp_path, form):
    table = pd.DataFrame({"id": range(101, 115), "grade": [2, 1] * 7, "age": [*range(50, 63), 999]})
    labels = {"grade": {1: "low", 2: "high"}, "age": {999: "unknown"}}
    getattr(pyreadstat, f"write_{form}")(table, str(tmp_path / "file"), variable_value_labels=labels)
    cohort = load(tmp_path / "file")
    assert list(cohort.table["grade"].cat.categories) == ["low", "high"]
    assert values(cohort, "age")[-2:] == [62, None]


def test_frames_and_parquet_keep_their_index_and_categories():
    grade = pd.Categorical(["low", "high"], ["low", "high"])
    table = pd.DataFrame({"grade": grade, "f": [0.1, 1e-300]}, pd.Index([12345678901, 2], name="mrn"))
    for cohort in (load(table), load(SourceFile("t.parquet", table.to_parquet()))):
        assert (list(cohort.ids), values(cohort, "f")) == (["12345678901", "2"], [0.1, 1e-300])
        assert list(cohort.table["grade"].cat.categories) == ["low", "high"]


def slicer(name, volume):
    rows = [
        "Image type\tFeature Class\tFeature Name\tSegmentation_segment_Segment_1",
        "diagnostics\tVersions\tPyRadiomics\tv3.1.0",
        "diagnostics\tMask-original\tVoxelNum\t120",
        f"original\tshape\tMeshVolume\t{volume}",
        "original\tglcm\tMCC\t(0.5+0j)",
    ]
    return text_file("\n".join(rows), name)


def test_slicer_files_of_one_patient_each_become_one_cohort():
    cohort = load(slicer("P1.tsv", 10.5), slicer("P2.tsv", 20.5))
    assert (list(cohort.ids), values(cohort, cohort.roles.volume)) == (["P1", "P2"], [10.5, 20.5])
    assert cohort.roles.radiomic == ("original_shape_MeshVolume", "original_glcm_MCC")
    assert cohort.roles.scanner is None and noted(cohort, "3D Slicer")


@pytest.mark.parametrize(
    ("extractor", "settings", "features"),
    [
        (
            "MIRP",
            "sample_name,image_voxel_size_x,image_noise_level",
            "morph_volume,cm_contrast_d1_3d_v_mrg_fbs_w25",
        ),
        (
            "CERR",
            "id,numVoxelsOrig,maxIntensityInterpReseg",
            "original_shape_volume,original_glcm_contrast_3D_avg",
        ),
        ("CERR", "id,scanNum,structNum", "shapeS_volume,Original_glcmFeatS_AvgS_contrast"),
    ],
)
def test_extractor_settings_are_never_predictors(extractor, settings, features):
    cohort = load(f"{settings},{features}\nA1,0.5,1.5,2.5,3.5\nA2,0.6,1.6,2.6,3.6\n")
    assert (cohort.roles.radiomic, cohort.roles.clinical) == (tuple(features.split(",")), ())
    assert cohort.roles.volume == features.split(",")[0] and noted(cohort, extractor)
    assert [is_shape_feature(name) for name in cohort.roles.radiomic] == [True, False]
    assert "GLCM" in feature_family(cohort.roles.radiomic[1])


@pytest.mark.parametrize(
    "name", ["histology", "histo_type", "body_surface_area", "Tumor Size (cm)", "size_cm", "V4"]
)
def test_other_names_have_no_family(name):
    assert feature_family(name) is None


def test_a_file_cut_anywhere_gives_a_cohort_or_a_message():
    table = pd.DataFrame({"id": ["A1", "A2"], "f": [0.5, 1.5]})
    stata = io.BytesIO()
    table.to_stata(stata)
    for content in (table.to_parquet(), stata.getvalue(), workbook(Data=[["id"], ["A1"]]).content):
        for end in range(8, len(content) - 1, len(content) // 7):
            with pytest.raises(InputError):
                load(SourceFile("cut", content[:end]))
