"""Files as R writes them."""

import subprocess

import pyarrow as pa
import pytest

from tests.cohort.clinic import refused
from tests.tables.marker import GRADE, GRADES, above, expected, frame, result


@pytest.fixture(scope="module")
def r_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("r")
    frame(GRADE).to_csv(folder / "source.csv", index=False)
    script = f"""
    x <- read.csv("source.csv")
    write.table(x, "spaces.txt")
    write.table(x, "names.csv", sep = ",", quote = FALSE)
    write.table(x, "plain.txt", row.names = FALSE)
    other <- data.frame(a = 1:3); number <- 1
    save(x, other, number, file = "data.RData")
    again <- x
    save(x, again, file = "two.rda", compress = "xz")
    words <- c({", ".join(f'"{grade}"' for grade in GRADES)})
    saveRDS(transform(x, m = factor(words[m], words, ordered = TRUE)), "ordered.rds")
    saveRDS(transform(x, m = factor(m - 1, ordered = TRUE)), "digits.rds")
    x$id <- 60:1
    x$seen <- as.POSIXlt(as.Date("2020-01-01") + 1:60)
    x$due <- as.Date("2020-01-01") + c(1e9, 2:60)
    x$os <- structure(cbind(time = 101:160, status = 0:1), class = "Surv")
    x$nested <- data.frame(a = 1:60, b = I(as.list(1:60)))
    x$disease <- structure(toupper(substr(x$disease, 1, 1)), labels = c(Sick = "Y", Well = "N"),
      class = c("haven_labelled", "vctrs_vctr", "character"))
    saveRDS(x, "odd.rds", compress = FALSE)
    """
    (folder / "write.R").write_text(script)
    subprocess.run(["Rscript", "--vanilla", "write.R"], cwd=folder, check=True)
    with pa.output_stream(folder / "zstd.rds", compression="zstd") as packed:
        packed.write((folder / "odd.rds").read_bytes())
    return folder


@pytest.mark.parametrize(
    "name", ["spaces.txt", "names.csv", "plain.txt", "data.RData", "ordered.rds"]
)
def test_files_that_r_writes(read, r_files, name):
    assert result(read(None, data=r_files / name, **above(4))) == expected(GRADE, 4)


def test_an_ordered_factor_keeps_its_order_and_takes_a_level_as_its_cut_off(read, r_files):
    cohort = read(None, data=r_files / "ordered.rds", **above("Suspicious"))
    assert (cohort.X["m"].cat.ordered, list(cohort.X["m"].cat.categories)) == (True, GRADES)
    assert result(cohort) == expected(GRADE, 4)
    assert result(read(None, data=r_files / "digits.rds", **above(3))) == expected(GRADE, 4)


def test_one_of_several_data_frames_is_chosen_by_name(read, r_files):
    with refused("several data frames: 'x', 'again'...`sheet`"):
        read(None, data=r_files / "two.rda")
    assert len(read(None, data=r_files / "two.rda", sheet="again").y) == 60


@pytest.mark.parametrize("name", ["odd.rds", "zstd.rds"])
def test_an_odd_column_never_stops_an_r_file(read, r_files, name):
    study = {"data": r_files / name, "outcome": {"column": "disease", "positive": "sick"}}
    cohort = read(None, **study, id="id", describe="os.time", **above(4))
    assert result(cohort) == expected(GRADE, 4)
    assert cohort.ids.tolist() == [str(number) for number in range(60, 0, -1)]
    assert cohort.described["os.time"].tolist() == list(range(101, 161))
    for column, problem in (("seen", "date"), ("due", "date"), ("nested.b", "holds lists")):
        with refused(f"{column!r}...{problem}"):
            read(None, **study, tests=column)
