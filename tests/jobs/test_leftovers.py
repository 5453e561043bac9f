from pathlib import Path

from spinkernel.jobs.leftovers import Leftovers, delete, superseded


def test_only_what_a_run_replaces_is_deleted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("results/a/old", "results/a/new", "results/a/asked/for", "results/a/.partial", "mine/data"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    Path("results/link").symlink_to(tmp_path / "mine")
    kinds = [Leftovers(f"results/{name}/*", "results/summary", ["results/a/new"]) for name in ("a", "link")]
    assert superseded(kinds, {"results/unrelated"}) == []
    delete(superseded(kinds, {"results/summary", "results/a/asked/for"}))
    assert sorted(path.name for path in Path("results/a").iterdir()) == [".partial", "asked", "new"]
    assert Path("mine/data").exists()
