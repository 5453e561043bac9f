import pytest

from spinkernel.kernels.identity import KernelId, Source


def test_a_published_kernel_is_named_like_a_measured_one_in_its_own_folder():
    assert KernelId(Source.PUBLISHED, 1, 3.0).path == "results/kernels/published/D1_N3.npz"


@pytest.mark.parametrize("source", Source)
def test_a_name_gives_its_kernel_back(source):
    kernel = KernelId(source, 2, 3)
    assert KernelId.named(source, kernel.name) == kernel


def test_no_two_sources_share_a_file_a_label_or_a_description():
    kernels = [KernelId(source, 1, 3) for source in Source]
    for texts in zip(*[(one.path, one.label, one.source.description) for one in kernels], strict=True):
        assert len(set(texts)) == len(kernels)
