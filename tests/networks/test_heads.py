import pytest
import torch

from quoth.networks.heads import fold, unfold


@pytest.mark.parametrize(
    ("layers", "widths"), [(1, [2]), (3, [384, 192, 2]), (6, [768, 384, 384, 192, 192, 2])]
)
def test_heads_have_the_papers_shape_and_start_as_the_layer_given(layers, widths):
    start, states = torch.nn.Linear(4 * 768, 2), torch.randn(5, 4 * 768)
    head = unfold(start.weight, start.bias, layers, 768).eval()
    assert [layer.out_features for layer in head[::2]] == widths
    assert [dropout.p for dropout in head[1::2]] == [0.1] * (layers - 1)
    torch.testing.assert_close(head(states), start(states), atol=1e-4, rtol=0)


@pytest.mark.parametrize("layers", [1, 3, 6])
def test_a_folded_head_gives_the_logits_of_the_unfolded_one(layers):
    torch.manual_seed(layers)
    head = unfold(torch.zeros(2, 32), torch.zeros(2), layers, 32).eval()
    for weight in head.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    states = torch.randn(7, 32)
    torch.testing.assert_close(fold(head)(states), head(states), atol=1e-4, rtol=0)
