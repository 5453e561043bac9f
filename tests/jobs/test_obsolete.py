from pathlib import Path

from spinkernel.jobs.obsolete import OutputFamily, obsolete_outputs, remove_outputs


def test_only_obsolete_files_of_our_own_patterns_are_deleted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ours = ["results/a/N1.npz", "results/a/gone/N1.npz"]
    kept = ["results/a/N2.npz", "results/a/N1.png", "results/a/mine/N1.npz.txt", "outside/N1.npz"]
    for path in map(Path, ours + kept):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Path("results/link").symlink_to(tmp_path / "outside")
    Path("results/a/inner_link").symlink_to(tmp_path / "outside")
    families = [
        OutputFamily(f"results/{name}", r"(.+/)?N\d\.npz", kept[:1]) for name in ("a", "link", "absent")
    ]
    assert obsolete_outputs(families) == ours
    remove_outputs(ours)
    assert [path for path in ours + kept if Path(path).exists()] == kept
    assert not Path("results/a/gone").exists()
