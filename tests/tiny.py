"""Tiny real models with random weights, and real tokenizers trained on a few sentences."""

from functools import cache
from pathlib import Path

from tokenizers import (
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

CORPUS = [
    "The ferry is moored at Pelham Quay, and it sails at 7.30 each morning.",
    "Who organised the spring fair? Nadia Fenwick organised it in May 2011.",
    "When does the lease end? The term ends on 31 March 2029; the rent is $1,250.50.",
    "What colour is the gate? Where is the key, and how or why was it lost? Which one!",
    "abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789 <s> </s> [SEP] é ü 庭園",
]
FAMILIES = {
    "bert": "wordpiece",
    "distilbert": "wordpiece",
    "electra": "wordpiece",
    "roberta": "bpe",
    "xlm-roberta": "unigram",
    "camembert": "unigram",
}
_BERT_TOKENS = {"pad": "[PAD]", "unk": "[UNK]", "cls": "[CLS]", "sep": "[SEP]", "mask": "[MASK]"}
_ROBERTA_TOKENS = {"cls": "<s>", "pad": "<pad>", "sep": "</s>", "unk": "<unk>", "mask": "<mask>"}


@cache
def _trained(kind):
    special = list((_BERT_TOKENS if kind == "wordpiece" else _ROBERTA_TOKENS).values())
    options = {"vocab_size": 420, "special_tokens": special, "show_progress": False}
    if kind == "wordpiece":
        # The trainer breaks ties at random, so this vocabulary is written out.
        words = pre_tokenizers.BertPreTokenizer().pre_tokenize_str(" ".join(CORPUS).lower())
        letters = sorted(set("".join(word for word, _ in words)))
        pieces = [*special, *letters, *(f"##{c}" for c in letters), *(word for word, _ in words)]
        vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
        tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
        tokenizer.add_special_tokens(special)
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.decoder = decoders.WordPiece()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        return tokenizer.to_str()
    if kind == "bpe":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        trainer = trainers.BpeTrainer(
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **options
        )
    else:
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        tokenizer.decoder = decoders.Metaspace()
        trainer = trainers.UnigramTrainer(unk_token="<unk>", **options)
    tokenizer.train_from_iterator(CORPUS * 3, trainer)
    tokenizer.post_processor = processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 0), add_prefix_space=False
    )
    return tokenizer.to_str()


def make_tokenizer(kind):
    """A "wordpiece", "bpe" or "unigram" tokenizer."""
    return Tokenizer.from_str(_trained(kind))


def make_model(folder, family="bert", task="QuestionAnswering", seed=0, **settings):
    """Save a two-layer `AutoModelFor<task>` with its tokenizer; `task=""` saves a bare encoder."""
    import torch
    import transformers

    kind = FAMILIES.get(family, "wordpiece")
    names = _BERT_TOKENS if kind == "wordpiece" else _ROBERTA_TOKENS
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=make_tokenizer(kind), **{f"{role}_token": t for role, t in names.items()}
    )
    sizes = {
        "vocab_size": len(tokenizer),
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "hidden_dim" if family == "distilbert" else "intermediate_size": 64,
        "max_position_embeddings": 512 if kind == "wordpiece" else 514,
        "pad_token_id": tokenizer.pad_token_id,
    }
    config = transformers.AutoConfig.for_model(family, **sizes | settings)
    torch.manual_seed(seed)
    loader = getattr(transformers, f"AutoModelFor{task}" if task else "AutoModel")
    loader.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Path(folder)
