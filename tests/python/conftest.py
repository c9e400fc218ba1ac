"""Warehouses that the whole test run shares, since each build takes seconds. Tests only read them."""

import gc
import os
import shutil

import pytest
from filelock import FileLock
from support import ROOT, SAMPLE, STANDIN

import sportsd

# The workers already use every core, and these libraries' threads spin while they wait for one.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def pytest_collection_finish():
    """Collection imports millions of objects, which every full garbage collection would scan again."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_addoption(parser):
    parser.addoption("--keep-warehouses", action="store_true", help="reuse the shared warehouses in target/warehouses")


@pytest.fixture(scope="session")
def build_once(tmp_path_factory, pytestconfig):
    """build_once(name, make_release, **settings) builds once for all workers and returns the warehouse's path.

    `make_release` takes a directory that it may fill, and returns the release.
    """
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    keeps_warehouses = pytestconfig.getoption("keep_warehouses")
    parent_directory = (ROOT / "target" if keeps_warehouses else shared) / "warehouses"

    def build(name, make_release, **settings):
        db = parent_directory / name / "sportsd.duckdb"
        with FileLock(shared / f"{name}.lock"):
            if not db.exists():
                shutil.rmtree(db.parent, ignore_errors=True)
                sportsd.build(make_release(db.parent / "release"), db=db, settings=settings).close()
            elif keeps_warehouses:
                sportsd.build(db=db).close()
        return db

    return build


@pytest.fixture(scope="session")
def standin():
    if not STANDIN.is_dir():
        pytest.skip("../shared/standin is absent")
    return STANDIN


@pytest.fixture(scope="session")
def sample_db(build_once):
    return build_once("sample", lambda _: SAMPLE)


@pytest.fixture(scope="session")
def standin_db(build_once, standin):
    """Ties go to the first action, as in the card's recipe."""
    return build_once("standin", lambda _: standin, ties="first")


@pytest.fixture(scope="session")
def key_only_db(build_once):
    """The sample's answer key, with no responses and no manifest."""
    return build_once("key_only", lambda release: shutil.copytree(SAMPLE / "answer_key", release / "answer_key").parent)


@pytest.fixture(scope="session")
def sample(sample_db):
    with sportsd.connect(sample_db) as warehouse:
        yield warehouse
