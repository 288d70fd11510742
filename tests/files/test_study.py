"""Tables as people save them give the clean table's numbers, or a message naming the cause."""

import bz2
import gzip
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from learnability.files import formats, text
from learnability.files.account import Choices
from learnability.files.study import read_study

N = 30
RNG = np.random.default_rng(0)
X = RNG.normal(size=(N, 8)).round(2)
Y = np.sort(RNG.normal(size=N)).round(4)  # Sorted, so that a row number would leak it.
CLEAN = pd.DataFrame(X, columns=list("abcdefgh")).assign(y=Y)
TEXT = CLEAN.to_csv(index=False)
LINES = TEXT.splitlines()
IDS = [f"S{i:03}" for i in range(N)]


@pytest.fixture
def read(tmp_path):
    def read(content, **choices):
        path = tmp_path / "pilot.csv"
        saved = content if isinstance(content, str) else content.to_csv(index=False)
        path.write_bytes(saved.encode())
        return read_study(path, Choices(**{"target": "y"} | choices))

    return read


def assert_clean(study):
    assert_allclose(study.X, X)
    assert_allclose(study.y, Y)


def with_cell(column, row, value, table=CLEAN):
    table = table.astype({column: object})
    table.loc[row, column] = value
    return table


SAVED = {
    "plain": TEXT,
    "byte-order mark": "\ufeff" + CLEAN[["y", *"abcdefgh"]].to_csv(index=False),
    "windows": TEXT.replace("\n", "\r\n"),
    "old mac": TEXT.replace("\n", "\r"),
    "tabs": TEXT.replace(",", "\t"),
    "aligned": CLEAN.to_string(),
    "decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "all quoted": CLEAN.to_csv(index=False, quoting=1),
    "title": "Pilot study, spring\n\n" + TEXT,
    "padded title": "Pilot study,,,,,,,,\nTarget,y,,,,,,,\n,,,,,,,,\n" + TEXT,
    "long preamble": "A line of notes\n" * 40 + TEXT,
    "group names": "Genes,,,,Proteins,,,,Outcome\n" + TEXT,
    "comments": "# made by a script\n" + TEXT.replace(LINES[5], "# second batch\n" + LINES[5]),
    "numpy header": "# " + TEXT,
    "blank rows": TEXT.replace(LINES[5], "\n  \n,,,,,,,,\n" + LINES[5]) + "\n\n",
    "spaces and case": TEXT.replace(",", " , ").replace(" y", " Y"),
    "trailing delimiter": TEXT.replace("\n", ",\n"),
    "trailing delimiter in rows": LINES[0] + "\n" + ",\n".join(LINES[1:]) + ",\n",
    "typographic minus": TEXT.replace("-", "\N{MINUS SIGN}"),
    "footnote": TEXT + "* measured twice\n",
    "pandas index": CLEAN.to_csv(),
    "R row names": CLEAN.set_axis(IDS).to_csv(sep=" ", index_label=False, quoting=2),
    "hash header": "#" + CLEAN.to_csv(),
    "hash ids": CLEAN.set_axis([f"#{i}" for i in range(N)]).to_csv(index_label="tube"),
    "total": pd.concat([CLEAN, CLEAN.sum().to_frame("Total").T]).to_csv(),
    "mean and sd": pd.concat([CLEAN, CLEAN.describe()]).to_csv(),
    "bare total": pd.concat([CLEAN, CLEAN.sum().to_frame().T]).to_csv(index=False),
    "repeated names": TEXT.replace("a,b", "a,a"),
    "two-line note": CLEAN.assign(note=[f'"x",\n{name}' for name in IDS]).to_csv(index=False),
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_give_the_same_numbers(read, way):
    assert_clean(read(SAVED[way]))


@pytest.mark.parametrize("way", [{}, {"sep": ";", "decimal": ",", "quoting": 2}])
def test_numbers_and_row_numbers_survive(read, way):
    rng, n = np.random.default_rng(2), 450
    numbers = rng.normal(size=(n, 6)) * 10.0 ** rng.integers(-20, 20, (n, 6))
    numbers[:, 1:][rng.random((n, 5)) < 0.02] = np.nan
    table = pd.DataFrame(numbers, columns=list("yabcde"))
    table = table.assign(tube=[f"0{i}" for i in range(n)], day="2024-01-13", sex=["f", "m"] * 225)
    lines = table.to_csv(index=False, **way).splitlines()
    lines.insert(301, "# second batch")
    study, whole = read("\n".join(lines), id_column="tube", missing="drop"), table.dropna()
    assert_allclose(np.c_[study.y, study.X], np.c_[whole.iloc[:, :6], whole.sex == "m"], 1e-11)
    assert study.account.rows == [i + 2 + (i >= 300) for i in whole.index]
    assert study.account.rows_left_out["a title or a comment"] == [302]
    with pytest.raises(ValueError, match="row 401, column 'b': '1-2'"):
        read(with_cell("b", 399, "1-2", table))


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_rows_and_columns_does_not_matter(read, seed):
    table = CLEAN.assign(id=IDS, sex=["f", "m"] * 15)
    table = table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    study = read(table.to_csv())
    found = pd.DataFrame(study.X, table.index, study.names).assign(y=study.y).sort_index()
    assert_array_equal(found[[*CLEAN, "sex"]], np.c_[CLEAN, np.arange(N) % 2])


def test_text_with_no_header(tmp_path):
    bits = (X > 0) * 1
    np.savetxt(tmp_path / "X.txt", bits, fmt="%d")
    np.savetxt(tmp_path / "y.txt", Y)
    np.savetxt(tmp_path / "both.csv", np.c_[Y, X], delimiter=",")
    assert_clean(read_study(tmp_path / "both.csv", Choices("V1")))
    for target, file in ("y", "y.txt"), ("V1", "both.csv"):
        study = read_study(tmp_path / "X.txt", Choices(target, tmp_path / file))
        np.testing.assert_allclose(np.c_[study.X, study.y], np.c_[bits, Y], rtol=1e-14)


def test_numbers_as_column_names(read):
    assert_clean(read(CLEAN.set_axis(range(9), axis=1), target="8"))
    spectra = pd.DataFrame(np.c_[X, X[::-1], Y], columns=900 - 2.5 * np.arange(17))
    assert read(spectra, target="860").X.shape == (N, 16)


ORDINARY = {
    "genotype": ["AA", "Aa", "aa"] * 10,
    "sample": ["blood", "urine"] * 15,
    "patient": [0, 1] * 15,
    "resection": ["total", "partial", "none", "none", "partial"] * 6,
    "age": np.random.default_rng(3).permutation(N) + 20,
    "income": np.random.default_rng(3).integers(200_000, 900_000, N),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_columns_are_kept(read, name):
    study = read(pd.DataFrame({name: ORDINARY[name]}).join(CLEAN))
    assert len(study.X) == N and study.account.features[0] == name
    coded = study.X[:, np.array(study.names) == name]
    assert len(np.unique(coded, axis=0)) == len(set(ORDINARY[name]))


@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize(
    "labels",
    [{"sum": "Total"}, {"sum": "{} Total"}, {"mean": "Mean", "std": "SD", "sem": "SE ({})"}],
)
def test_summaries_of_groups_are_left_out(read, labels, above):
    rows = []
    for name, part in ("North", CLEAN[:12]), ("South", CLEAN[12:]):
        summary = part.agg(list(labels)).set_axis([w.format(name) for w in labels.values()])
        rows += [part.set_axis(["plot"] * len(part)), summary.round(2)][:: -1 if above else 1]
    study = read(pd.concat(rows).to_csv())
    assert_clean(study)
    assert len(study.account.rows_left_out["a total or mean"]) == 2 * len(labels)


def test_a_label_alone_makes_no_total(read):
    assert_clean(read(CLEAN.assign(name=[*IDS[1:], "Max"])))
    zeros = CLEAN.mul(np.arange(N) < 10, axis=0).assign(state=["NY", "NY", "SD"] * 10)
    assert len(read(zeros).y) == N
    table = CLEAN.assign(name=[*IDS[1:], "East total"])
    with pytest.raises(ValueError, match="row 31, column 'name': 'East total' may sum up"):
        read(table)
    assert_clean(read(table, keep=["name"]))


NOT_FEATURES = {
    "counter": np.arange(N) + 1,
    "countdown": np.arange(N)[::-1],
    "padded": [f"{i:03}" for i in range(N)],
    "sample_id": RNG.permutation(1000)[:N],
    "tube": IDS,
    "visit": pd.date_range("2024-01-13", periods=N).strftime("%d/%m/%Y"),
    "empty": np.nan,
    "constant": "same",
}


@pytest.mark.parametrize("name", NOT_FEATURES)
def test_columns_with_no_information_are_left_out_and_reported(read, name):
    study = read(CLEAN.assign(**{name: NOT_FEATURES[name]}))
    assert_clean(study)
    assert list(study.account.columns_left_out.values()) == [[name]]


def test_whole_numbers_are_not_taken_for_ids(read):
    table = CLEAN.sample(frac=1, random_state=0)
    platelets = RNG.integers(150_000, 400_000, N)
    for counts, doubts in (platelets, []), (np.sort(platelets), ["platelets"]):
        study = read(table.assign(platelets=counts).iloc[:, ::-1])
        assert_array_equal(study.X[:, 0], counts)
        assert study.account.possible_ids == doubts
    assert read(table.assign(day=np.arange(N)), keep=["day"]).account.features[-1] == "day"


@pytest.mark.parametrize("name", ["donor_id", "worker", "Subject", "PlateID"])
@pytest.mark.parametrize("labels", [np.arange(N) // 3, np.repeat(IDS[:10], 3)])
def test_a_repeated_subject_needs_groups(read, name, labels):
    table = CLEAN.assign(**{name: labels}).sample(frac=1, random_state=0)
    for options in {}, {"id_column": name}:
        with pytest.raises(ValueError, match=f"column '{name}'.*repeats.*--groups"):
            read(table, **options)
        study = read(table, groups=name, **options)
        assert study.X.shape == (N, 8) and study.groups.tolist() == list(map(str, table[name]))


def test_repeats_under_any_name_are_refused_or_pointed_out(read):
    table = CLEAN.sample(frac=1, random_state=0)
    with pytest.raises(ValueError, match="'horse'.*--groups"):
        read(table.assign(horse=[*IDS[:20], *IDS[:10]]))
    for labels in np.arange(N) % 15, list("abcdefghijklmno" * 2):
        assert read(table.assign(horse=labels)).account.possible_ids == ["horse"]


def test_groups_with_a_target_file(read, tmp_path):
    table = CLEAN.drop(columns="y").assign(line=np.repeat(IDS[:10], 3))
    traits = pd.DataFrame({"line": IDS[:10], "y": Y[:10], "farm": np.arange(10) // 2})
    traits[::-1].to_csv(path := tmp_path / "traits.csv", index=False)
    for groups in "line", "farm":
        study = read(table, target_file=path, id_column="line", groups=groups)
        assert_allclose(np.c_[study.X, study.y], np.c_[X, Y[:10].repeat(3)])
        assert study.groups.tolist() == traits[groups].astype(str).repeat(3).tolist()


@pytest.mark.parametrize(
    ("name", "scale", "code", "times"),
    [("c", 5, 99, 1), ("c", 5, 9, 3), ("c", 90, 999, 1), ("c", 90, -77, 1), ("y", 2, 9, 1)],
)
def test_a_code_for_missing_is_refused_until_it_is_named(read, name, scale, code, times):
    values = np.random.default_rng(0).integers(scale, size=N) + (scale == 5)
    values[:times] = code
    table = CLEAN.assign(**{name: values}, age=[code + i % 3 for i in range(N)]).iloc[::-1]
    with pytest.raises(ValueError, match=f"column '{name}'.*--na '{name}={code}'"):
        read(table)
    assert len(read(table, keep=[name]).y) == N
    assert len(read(table, na=[f"{name}={code}"], missing="drop").y) == N - times


def test_a_gap_among_words_is_a_category(read):
    table = CLEAN.assign(ill=["diabetes", "", ""] * 10, region=["EU", "NA", "APAC"] * 10)
    for options in {}, {"missing": "mean"}, {"missing": "drop", "keep": ["region"]}:
        expected = np.c_[table.ill != "", table.region == "NA"]
        assert_array_equal(read(table, **options).X[:, [8, -1]], expected)
    with pytest.raises(ValueError, match="row 3, column 'region': 'NA' may be a label"):
        read(table, missing="drop")
    assert len(read(table, missing="drop", na=["region=NA"]).y) == 20
    assert len(read(CLEAN.assign(sex=["f", "m", "NA"] * 10), missing="drop").y) == 20


def test_too_many_categories_are_refused(read, monkeypatch):
    monkeypatch.setattr("learnability.files.study.MAX_CELLS", 400)
    with pytest.raises(ValueError, match="'postcode' has too many categories"):
        read(CLEAN.assign(postcode=list("abcdefghijklmno" * 2)))


def test_samples_in_columns(read, tmp_path):
    CLEAN[["y"]].assign(sample=IDS)[::-1].to_csv(path := tmp_path / "meta.csv", index=False)
    genes = CLEAN.drop(columns="y").set_axis(IDS).T.assign(about="a gene")
    for corner in "gene", "sample", "":
        study = read(genes.to_csv(index_label=corner), target_file=path, id_column="sample")
        assert_clean(study)
        assert study.account.transposed and study.names == list("abcdefgh")


@pytest.mark.parametrize(
    "copy",
    [(2.2 * Y).round(2), np.exp(Y), np.where(Y > 0, "high", "low"), np.r_[np.nan, -Y[1:]]],
)
def test_a_copy_of_the_target_is_refused(read, copy):
    table = CLEAN.assign(other=copy)
    with pytest.raises(ValueError, match="'other' looks like a copy"):
        read(table, missing="mean")
    assert_clean(read(table, drop=["oth*"]))
    assert read(table, keep=["other"], missing="mean").X.shape == (N, 9)


REFUSED = {
    "row 5, column 'c': '0.5x' is not a number": with_cell("c", 3, "0.5x"),
    "row 5, column 'y': '1..2' is not a number": with_cell("y", 3, "1..2"),
    "row 5, column 'a': '#DIV/0!'": with_cell("a", 3, "#DIV/0!"),
    "row 5, column 'c': 'inf'": with_cell("c", 3, np.inf),
    "row 5, column 'c': '0,5'.*decimal mark": with_cell("c", 3, "0,5"),
    "row 5, column 'c': '1,234' can be read two ways": with_cell("c", 3, "1,234"),
    "row 5, column 'c' has no value": with_cell("c", 3, "N/A"),
    "row 5, column 'c': '-999.0' may stand for": with_cell("c", 3, -999),
    "row 2, column 'c': '<0.1'": CLEAN.assign(c=["<0.1"] * (N - 1) + ["0.4"]),
    "row 2, column 'c': '0%'": CLEAN.assign(c=[f"{i}%" for i in range(N)]),
    "row 2, column 'a': 'mg'": TEXT.replace("y\n", "y\n" + "mg," * 8 + "kg\n"),
    "row 4 has 8 cells, but most have 9": TEXT.replace(LINES[3], LINES[3].partition(",")[2]),
    "row 2 has 10 cells": TEXT.replace(LINES[1], "1," + LINES[1]),
    "9 fields in line 4, saw 10": TEXT.replace(LINES[3], "1," + LINES[3]),
    "inside string": TEXT.replace(LINES[20], '"' + LINES[20]),
    "columns begin 'y column 1'": TEXT.replace("a,b", "y,b"),
    "no column 'y'. Its columns begin 'a'": TEXT.replace(",y", ",z"),
    "transpose": CLEAN.set_axis(IDS).sample(frac=1, random_state=0).T.to_csv(),
    "Its columns begin 'V1'": CLEAN.to_csv(index=False, header=False),
    "has no data": LINES[0],
    "it has no data": "\n",
    "LIBSVM": "+1 1:0.5 7:-2\n-1 2:0.1 3:4\n" * 9,
    "no column is left": CLEAN[["y"]].assign(id=IDS),
    "the target 'y' is 3 in every row": CLEAN.assign(y=3),
    "row 31.*'wel' is the rarest of 3": CLEAN.assign(y=["ill"] * 15 + ["well"] * 14 + ["wel"]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_the_cause_is_named(read, message):
    with pytest.raises(ValueError, match=message):
        read(REFUSED[message])


def test_thousands_marks(read):
    big = np.array([1234.5, 987.0, 2_000_000.0, 1000.0, 15.25] * 6)
    for cells in [f"{v:,.2f}" for v in big], [f"{v:,.2f}".replace(",", "\xa0") for v in big]:
        assert_allclose(read(CLEAN.assign(big=cells)).X[:, -1], big)
    whole = CLEAN.assign(big=["1.234", "987"] * 15).to_csv(index=False, sep=";", decimal=",")
    with pytest.raises(ValueError, match="--decimal"):
        read(whole)
    assert_allclose(read(whole, decimal=",").X[:2, -1], [1234, 987])


@pytest.mark.parametrize("spelling", ["", "NA", "n/a", "NaN", "#N/A", ".", "-", "None", "-999"])
def test_missing_values(read, spelling):
    table, others = with_cell("c", 3, spelling), np.delete(X, 3, axis=0)
    study = read(table, missing="mean", na=("-999",))
    assert study.X[3, 2] == pytest.approx(others[:, 2].mean())
    assert study.account.cells_filled_in == 1
    study = read(table, missing="drop", na=("-999",))
    assert_allclose(study.X, others)
    assert study.account.rows_left_out == {"a missing value": [5]}
    study = read(with_cell("y", 3, spelling), na=("-999",))
    assert study.account.rows_left_out == {"no target": [5]}


def test_categories_and_covariates(read):
    table = CLEAN.assign(diet=["None", "low ", "LOW", "high", "low"] * 6, batch=[1, 2, 3] * 10)
    study = read(table.assign(dose=table.batch), categorical=["dose"], drop=["diet"])
    assert list(study.account.categories) == ["dose"] and study.account.possible_ids == ["batch"]
    study = read(table, covariates=["batch,a"], categorical=["batch"])
    assert study.account.categories == {"diet": ["high", "low", "None"], "batch": ["1", "2", "3"]}
    assert_array_equal(study.X[:5, -3:].argmax(axis=1), [2, 1, 1, 0, 1])
    assert study.covariates.to_dict("list") == {"batch": list("123" * 10), "a": list(X[:, 0])}
    assert_allclose(study.X[:, :-3], X[:, 1:])
    with pytest.raises(ValueError, match="both the target and a covariate"):
        read(table, covariates=["Y"])


def test_target_table_is_joined_by_id(read, tmp_path):
    ids = [f"{10**17 + i:020}" for i in range(N)]  # Equal, if read as floats.
    traits = pd.DataFrame({"ID": [i.lstrip("0") for i in ids], "y": Y, "age": X[:, 0], "z": 1})
    traits.loc[0, "ID"] = "stranger"
    traits[::-1].to_csv(path := tmp_path / "traits.csv", index=False)
    table = CLEAN.drop(columns="y").assign(id=ids)
    study = read(table, target_file=path, id_column="id", covariates=["age", "h"])
    assert_allclose(np.c_[study.X, study.y], np.c_[X[:, :-1], Y][1:])
    assert_allclose(study.covariates, X[1:, [0, -1]])
    assert sorted(study.account.rows_left_out.values()) == [[2], [N + 1]]
    with pytest.raises(ValueError, match="--id"):
        read(table, target_file=path)
    with pytest.raises(ValueError, match="share no id"):
        read(table.assign(id=IDS), target_file=path, id_column="id")
    with pytest.raises(ValueError, match="row 4.*repeats"):
        read(with_cell("id", 2, ids[0], table), target_file=path, id_column="id")


def test_unlabelled_rows_are_coded_like_the_labelled(read, tmp_path):
    table = CLEAN.assign(sex=["f", "m"] * 15)
    table[table.sex == "m"].iloc[:, ::-1].to_csv(path := tmp_path / "more.csv", index=False)
    study = read(with_cell("y", 0, "", table), unlabelled=path, blank_is_unlabelled=True)
    assert_allclose(study.X_unlabelled, np.r_[np.c_[X[:1], 0], np.c_[X[1::2], np.ones(15)]])
    assert len(study.X) == N - 1 and study.account.unlabelled_rows == 16
    with_cell("a", 3, "", table).to_csv(path, index=False)
    study = read(table, unlabelled=path, missing="drop")
    assert list(study.account.rows_left_out.values()) == [[5]] and len(study.X_unlabelled) == N - 1


def test_other_formats(tmp_path):
    for suffix, module in ("gz", gzip), ("bz2", bz2), ("xz", lzma):
        (tmp_path / f"t.csv.{suffix}").write_bytes(module.compress(TEXT.encode()))
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", TEXT)
    CLEAN.astype({"a": str}).set_axis(IDS).to_parquet(tmp_path / "t.parquet")
    with pd.ExcelWriter(tmp_path / "t.XLSX", engine="openpyxl") as book:
        pd.DataFrame({"Notes": ["one"], "by": ["two"]}).to_excel(book, sheet_name="About")
        CLEAN.to_excel(book, sheet_name="Data", startrow=2, startcol=1)
    np.savez(tmp_path / "t.npz", X=X, y=Y)
    np.save(tmp_path / "records.npy", CLEAN.to_records())
    for path in tmp_path.iterdir():
        assert_clean(read_study(path, Choices("y")))
    np.save(tmp_path / "X.npy", X)
    np.save(tmp_path / "y.npy", Y)
    np.save(tmp_path / "both.npy", np.c_[X, Y])
    assert_clean(read_study(tmp_path / "X.npy", Choices("y", tmp_path / "y.npy")))
    assert_clean(read_study(tmp_path / "both.npy", Choices("8")))


def test_lists_in_parquet_become_columns(tmp_path):
    pd.DataFrame({"v": list(X), "y": Y, "tags": [[0] * i for i in range(N)]}).to_parquet(
        tmp_path / "t.parquet"
    )
    assert_clean(read_study(tmp_path / "t.parquet", Choices("y")))


def test_formulas_with_no_saved_value_are_refused(tmp_path):
    CLEAN.assign(ab="=A2*B2").to_excel(path := tmp_path / "t.xlsx", index=False)
    with pytest.raises(ValueError, match="row 2, column 'ab'.*formula with no saved value"):
        read_study(path, Choices("y"))
    assert_clean(read_study(path, Choices("y", drop=["ab"])))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings(tmp_path, encoding):
    (path := tmp_path / "t.csv").write_text(TEXT.replace("y", "thé"), encoding)
    with pytest.raises(ValueError, match="--encoding"):
        read_study(path, Choices("thé"))
    assert_clean(read_study(path, Choices("thé", encoding=encoding)))


def test_two_sheets_with_the_target_are_not_guessed_at(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        (-CLEAN).to_excel(book, sheet_name="Old")
        CLEAN.to_excel(book, sheet_name="New")
    with pytest.raises(ValueError, match="'Old', 'New'.*--sheet"):
        read_study(path, Choices("y"))
    assert_clean(read_study(path, Choices("y", sheet="new")))


def test_plink(tmp_path):
    to_bed = pytest.importorskip("bed_reader").to_bed
    genotypes = np.random.default_rng(1).integers(0, 3, (N, 6)).astype(float)
    genotypes[1, 0] = np.nan
    about = {"iid": IDS, "pheno": ["-9", *map(str, Y[1:])]}
    to_bed(path := tmp_path / "g.bed", genotypes, properties=about)
    study = read_study(path, Choices("phenotype"))
    genotypes[1, 0] = genotypes[2:, 0].mean()
    assert_allclose(np.c_[study.X, study.y], np.c_[genotypes, Y][1:])
    traits = pd.DataFrame({"#FID": 0, "IID": IDS, "height": Y})[::-1]
    traits.to_csv(tmp_path / "traits.txt", sep=" ", index=False)
    study = read_study(path, Choices("height", tmp_path / "traits.txt"))
    assert_allclose(np.c_[study.X[:, 1:], study.y], np.c_[genotypes[:, 1:], Y])


@pytest.fixture
def bed(tmp_path):
    """Genotypes, and a .fam table whose IIDs are unique only within a family."""
    genotypes = np.random.default_rng(1).integers(0, 3, (N, 6)).astype(float)
    pytest.importorskip("bed_reader").to_bed(path := tmp_path / "g.bed", genotypes)
    fam = pd.DataFrame({"FID": np.repeat(IDS[:15], 2), "IID": [1, 2] * 15, "PAT": 0, "MAT": 0})
    fam = fam.assign(SEX=[0, *[1, 2, 2] * 9, 1, 2], PHENOTYPE=[-9, *Y[1:]])
    fam.assign(second=-Y).to_csv(path.with_suffix(".fam"), sep=" ", header=False, index=False)
    return path, genotypes, fam


@pytest.mark.parametrize("header", [["FID", "IID", "t"], ["#FID", "IID", "t"], False])
@pytest.mark.parametrize(
    ("values", "missing"), [(Y, "-9"), (Y, "-9.0"), ([1, 2] * 15, 0), (["ill", "well"] * 15, -9)]
)
def test_plink_phenotype_files(bed, header, values, missing):
    path, genotypes, fam = bed
    traits = fam[["FID", "IID"]].assign(t=[missing, *values[1:]])[::-1]
    traits.to_csv(file := path.with_name("t.txt"), sep="\t", header=header, index=False)
    study = read_study(path, Choices("t" if header else "V3", file, na=["0"] * (missing == -9)))
    assert_array_equal(study.X, genotypes[1:])
    assert study.y.tolist() == list(values[1:])


def test_plink_covariates_and_further_phenotypes(bed):
    path, genotypes, fam = bed
    pcs = fam[["FID", "IID"]].assign(PC1=[*X[:-1, 0], -9])
    pcs[::-1].to_csv(file := path.with_name("pcs.txt"), sep=" ", index=False)
    study = read_study(path, Choices("phenotype2", covariate_file=file, covariates=["sex,PC1"]))
    found = np.c_[study.X, study.y, study.covariates]
    assert_allclose(found, np.c_[genotypes, -Y, fam.SEX, X[:, 0]][1:-1])


def test_plink_raw_files(bed):
    path, genotypes, fam = bed
    raw = fam.join(pd.DataFrame(genotypes).add_prefix("rs"))
    raw.to_csv(path := path.with_suffix(".raw"), sep=" ", index=False)
    study = read_study(path, Choices("PHENOTYPE"))
    assert_allclose(np.c_[study.X, study.y], np.c_[genotypes, Y][1:])


def test_damaged_and_pickled_files_are_refused(tmp_path):
    (tmp_path / "latin.csv").write_bytes("é,y\n1,2".encode("latin-1"))
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(TEXT.encode())[:200])
    np.save(tmp_path / "objects.npy", np.array([{}, {}]))
    np.savez(tmp_path / "objects.npz", y=np.array([{}, {}]))
    CLEAN.to_pickle(tmp_path / "frame.pkl")
    for suffix in "npy", "xlsx", "parquet", "zip", "csv":
        CLEAN.to_pickle(tmp_path / f"frame.{suffix}", compression=None)
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match=f"{path.name}: "):
            read_study(path, Choices("y"))


@pytest.mark.parametrize(
    ("module", "limit"), [(text, "MAX_CELLS"), (formats, "MAX_ROWS"), (formats, "MAX_BYTES")]
)
def test_size_limits_see_through_compression(tmp_path, monkeypatch, module, limit):
    (path := tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"x,y" + b"\n1,2" * 2000))
    monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(ValueError, match="too large: the limit is 1,000"):
        read_study(path, Choices("y"))
